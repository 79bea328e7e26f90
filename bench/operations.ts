import type { History } from './bench.ts';

const SESSION_CARD = `id client state title gitBranch model lastSeenAt toolCallCount errorCount costUsd project { path name }`;
const HOOK = 'id sessionId eventType toolName recordedAt toolInput toolResponse prompt cwd';
const CHAT = 'sequence role occurredAt content(maxCharacters: 4000) toolCall { id name summary outcome durationMs }';
const HIT = 'snippet matchField sessionId at toolName';

const sessionPage = (
  id: string,
) => `{ session(id: "${id}") { ${SESSION_CARD} hookCount tokenUsage { inputTokens outputTokens }
  subagents { id agentType } chat(limit: 100) { ${CHAT} } } }`;

/** A first page of each root field, with the nested fields that people ask for. Each must give a non-empty answer. */
export const operationsOn = ({ typicalSession, longSession, project }: History): Record<string, string> => ({
  hooks: `{ hooks { ${HOOK} } }`,
  'hooks, a common filter': `{ hooks(filter: { eventType: PostToolUse, toolName: "Bash" }) { ${HOOK} } }`,
  'hooks, a rare filter': `{ hooks(filter: { eventType: PostToolUseFailure, toolName: "Glob" }, limit: 20) { ${HOOK} } }`,
  'hooks, by folder': `{ hooks(filter: { cwd: "${project}", eventType: Stop }, limit: 20) { ${HOOK} } }`,
  'hooks, sorted by tool': `{ hooks(sort: { field: toolName, direction: DESC }) { id toolName } }`,
  'hooks, sorted by session': `{ hooks(sort: { field: sessionId, direction: ASC }) { id sessionId } }`,
  'hooksPaged with totalCount': `{ hooksPaged(toolName: "Bash") { totalCount edges { cursor node { ${HOOK} } } } }`,
  'hooksPaged, the long session': `{ hooksPaged(sessionId: "${longSession}") { totalCount edges { node { ${HOOK} } } } }`,
  sessions: `{ sessions { ${SESSION_CARD} } }`,
  'sessions, a project': `{ sessions(project: "${project}", withErrors: true) { ${SESSION_CARD} } sessionCount(project: "${project}") }`,
  'session, by the end of its id': `{ session(id: "${typicalSession.slice(-8)}") { ${SESSION_CARD} } }`,
  'session, a typical one': sessionPage(typicalSession),
  'session, the long one': sessionPage(longSession),
  'session: runs with cost': `{ session(id: "${longSession}") { runs(limit: 50) { prompt outcome costUsd toolCallCount } } }`,
  'session: calls': `{ session(id: "${longSession}") { toolCalls(limit: 100) { name summary outcome durationMs startedAt } } }`,
  'session: files': `{ session(id: "${longSession}") { files { path reads writes } } }`,
  'session: errors and tools': `{ session(id: "${longSession}") { errors(limit: 20) { toolName errorMessage } toolUsage { name count } } }`,
  'session: summary': `{ session(id: "${typicalSession}") { summary } }`,
  transcript: `{ transcript(sessionId: "${longSession}", limit: 50) { type role content timestamp } }`,
  stats: `{ stats { totalSessions totalHooks totalErrors totalTokenUsage { inputTokens } topTools { name count }
    hooksByEventType { eventType count } hooksByDay { date count } hooksByCwd { cwd hookCount } toolErrorRates { toolName errorRate } } }`,
  'stats: percentiles': '{ stats { tools { toolName p50Ms p95Ms } } }',
  'usage by day and model':
    '{ usage(by: DAY, splitBy: MODEL) { rows { key splitKey costUsd outputTokens } totals { costUsd } } }',
  'usage by project': '{ usage(by: PROJECT) { rows { key costUsd outputTokens } } }',
  projects: '{ projects { path sessionCount lastSeenAt toolUsage { name count } } }',
  project: `{ project(path: "${project}") { sessionCount sessions(limit: 20) { ${SESSION_CARD} } } }`,
  slowestToolCalls: '{ slowestToolCalls { name summary durationMs sessionId } }',
  fileHistory: `{ fileHistory(path: "/home/dev/project0/src/part1/module1.ts", limit: 20) { access at session { id } toolCall { name outcome } } }`,
  'search, a common word': `{ search(query: "return") { ${HIT} } }`,
  'search, a rare word': `{ search(query: "deprecated") { ${HIT} } }`,
  'search, a phrase': `{ search(query: "\\"throw new Error\\"") { ${HIT} } }`,
  'search, a path': `{ search(query: "part1/module1.ts") { ${HIT} } }`,
  'search in a session': `{ search(query: "return", sessionId: "${typicalSession}") { ${HIT} } }`,
  'search in a project and tool': `{ search(query: "return", filter: { project: "${project}", tool: "Grep" }) { ${HIT} } }`,
  'guard state':
    '{ controls { kind } approvals { id } decisions { id } fileConflicts { path } ruleFiles { path } __typename }',
  health: '{ importStatus { backlog damagedLineCount } gaps { id } userSkills { name } __typename }',
});
