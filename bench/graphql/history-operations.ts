import type { History } from '../bench.ts';
import { type Operations, operation } from './operation.ts';

const SESSION_CARD = `id client state title gitBranch model lastSeenAt toolCallCount errorCount costUsd project { path name }`;
const HOOK = 'id sessionId eventType toolName recordedAt toolInput toolResponse prompt cwd';
const CHAT = 'sequence role occurredAt content(maxCharacters: 4000) toolCall { id name summary outcome durationMs }';
const HIT = 'snippet matchField sessionId at toolName';
const COST = /"costUsd":\d/;

const holding = (text: string | number) => new RegExp(RegExp.escape(String(text)));

const sessionPage = (id: string) =>
  operation(
    `{ session(id: "${id}") { ${SESSION_CARD} hookCount tokenUsage { inputTokens outputTokens }
      subagents { id agentType } chat(limit: 100) { ${CHAT} } } }`,
    /"sequence":1,.*Please look at this/,
  );

const search = (query: string, hit: string, more = '') =>
  operation(`{ search(query: ${JSON.stringify(query)} ${more}) { ${HIT} } }`, new RegExp(`>>>${hit}<<<`, 'i'));

/** First pages of the questions about a history, with the nested fields that people ask for. */
export function historyOperations(history: History): Operations {
  const { typicalSession, longSession, project, file, events, sessions, outputTokens } = history;
  const ofLong = (fields: string, expected: RegExp) =>
    operation(`{ session(id: "${longSession}") { ${fields} } }`, expected);
  const usage = (args: string, expected = holding(`"totals":{"outputTokens":${outputTokens},`)) =>
    operation(
      `{ usage(${args}) { rows { key splitKey costUsd outputTokens } totals { outputTokens costUsd } } }`,
      expected,
    );
  const lastMonth = new Date(Date.now() - 30 * 86_400_000).toISOString();
  return {
    hooks: operation(`{ hooks { ${HOOK} } }`, /"eventType":"SessionEnd"/),
    'hooks, a common filter': operation(
      `{ hooks(filter: { eventType: PostToolUse, toolName: "Bash" }) { ${HOOK} } }`,
      /stdout/,
    ),
    'hooks, a rare filter': operation(
      `{ hooks(filter: { eventType: PostToolUseFailure, toolName: "Glob" }, limit: 20) { ${HOOK} } }`,
      /Failure","toolName":"Glob"/,
    ),
    'hooks, by folder': operation(
      `{ hooks(filter: { cwd: "${project}", eventType: Stop }, limit: 20) { ${HOOK} } }`,
      holding(project),
    ),
    'hooks, sorted by tool': operation(
      '{ hooks(sort: { field: toolName, direction: DESC }) { id toolName } }',
      /mcp__docs/,
    ),
    'hooks, sorted by session': operation(
      '{ hooks(sort: { field: sessionId, direction: ASC }) { id sessionId } }',
      /"sessionId":"0/,
    ),
    'hooksPaged with totalCount': operation(
      `{ hooksPaged(toolName: "Bash") { totalCount edges { cursor node { ${HOOK} } } } }`,
      /"totalCount":[1-9].*stdout/,
    ),
    'hooksPaged, the long session': operation(
      `{ hooksPaged(sessionId: "${longSession}") { totalCount edges { node { ${HOOK} } } } }`,
      holding(longSession),
    ),
    sessions: operation(`{ sessions { ${SESSION_CARD} } }`, holding(longSession)),
    'sessions, a project': operation(
      `{ sessions(project: "${project}", withErrors: true) { ${SESSION_CARD} } sessionCount(project: "${project}") }`,
      /"errorCount":[1-9].*"sessionCount":[1-9]/,
    ),
    'session, by the end of its id': operation(
      `{ session(id: "${typicalSession.slice(-8)}") { ${SESSION_CARD} } }`,
      holding(typicalSession),
    ),
    'session, a typical one': sessionPage(typicalSession),
    'session, the long one': sessionPage(longSession),
    'session: runs with cost': ofLong(
      'runs(limit: 50) { prompt outcome costUsd toolCallCount }',
      /Please look.*"costUsd":\d/,
    ),
    'session: calls': ofLong(
      'toolCalls(limit: 100) { name summary outcome durationMs startedAt }',
      /"name":"Bash","summary":"\w/,
    ),
    'session: files': ofLong('files { path reads writes }', /module\d+\.ts/),
    'session: errors and tools': ofLong(
      'errors(limit: 20) { toolName errorMessage } toolUsage { name count }',
      /Exit code 1.*"name":"Bash"/,
    ),
    'session: summary': operation(`{ session(id: "${typicalSession}") { summary } }`, /Files changed/),
    transcript: operation(
      `{ transcript(sessionId: "${longSession}", limit: 50) { type role content timestamp } }`,
      /Please look/,
    ),
    stats: operation(
      `{ stats { totalSessions totalHooks totalErrors totalTokenUsage { inputTokens } topTools { name count }
        hooksByEventType { eventType count } hooksByDay { date count } hooksByCwd { cwd hookCount } toolErrorRates { toolName errorRate } } }`,
      holding(`"totalSessions":${sessions},"totalHooks":${events},`),
    ),
    'stats: percentiles': operation('{ stats { tools { toolName p50Ms p95Ms } } }', /"p95Ms":\d/),
    'usage by day and model': usage('by: DAY, splitBy: MODEL'),
    'usage by day, in India': usage('by: DAY, timezone: "Asia/Kolkata"'),
    'usage by project': usage('by: PROJECT'),
    'usage by session, 30 days': usage(`by: SESSION, since: "${lastMonth}"`, holding(longSession)),
    projects: operation(
      '{ projects { path sessionCount lastSeenAt toolUsage { name count } } }',
      holding(`${project}"`),
    ),
    project: operation(
      `{ project(path: "${project}") { sessionCount sessions(limit: 20) { ${SESSION_CARD} } } }`,
      COST,
    ),
    slowestToolCalls: operation('{ slowestToolCalls { name summary durationMs sessionId } }', /"durationMs":8\d{3}/),
    fileHistory: operation(
      `{ fileHistory(path: "${file}", limit: 20) { access at session { id } toolCall { name outcome } } }`,
      /"access"/,
    ),
    'search, a common word': search('return', 'return'),
    'search, a rare word': search('deprecated', 'deprecated'),
    'search, a phrase': search('"throw new Error"', 'throw new Error'),
    'search, a path': search('part1/module1.ts', 'part1/module1.ts'),
    'search in a session': search('return', 'return', `sessionId: "${typicalSession}"`),
    'search in a project and tool': search('return', 'return', `filter: { project: "${project}", tool: "Grep" }`),
    payloadShapes: operation(
      '{ payloadShapes { gaps sightings { event count fields { path types } } } }',
      /tool_use_id/,
    ),
    recordedPayloads: operation('{ recordedPayloads(event: "PreToolUse") { payload } }', /tool_use_id/),
    wouldForget: operation(`{ wouldForget(scope: { project: "${project}" }) { sessionIds } }`, holding(typicalSession)),
  };
}
