// The dashboard's queries are read from its source, so that what is timed is what it sends.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { concatAST, Kind, parse, print, separateOperations } from 'graphql';
import type { Filled } from '../bench.ts';
import { requireCoverage } from '../coverage.ts';
import { type LiveWork, SHARED_FILE } from '../live-work.ts';
import type { Operation, Operations } from './operation.ts';

const SOURCE = join(import.meta.dir, '../../src/web');
const DAY_MS = 86_400_000;

/** By name, each with its fragments. */
function dashboardQueries(): Map<string, string> {
  const files = [...new Bun.Glob('**/*.{ts,tsx}').scanSync({ cwd: SOURCE, absolute: true })];
  const texts = files.flatMap((file) => [...readFileSync(file, 'utf8').matchAll(/\bgraphql\(\s*(['`])(.*?)\1/gs)]);
  const documents = Object.entries(separateOperations(concatAST(texts.map(([, , text = '']) => parse(text)))));
  const queries = documents.filter(([, { definitions }]) =>
    definitions.some((definition) => definition.kind === Kind.OPERATION_DEFINITION && definition.operation === 'query'),
  );
  return new Map(queries.map(([name, document]) => [name, print(document)]));
}

interface Sample {
  session: { toolCalls: { id: string }[]; hooks: { id: string }[]; editedFiles: string[] };
}

export async function dashboardOperations(sandbox: Filled, live: LiveWork): Promise<Operations> {
  const { longSession: id, typicalSession, project } = sandbox.history;
  const { session } = await sandbox
    .daemon()
    .query<Sample>(`{ session(id: "${id}") { toolCalls(limit: 50) { id } hooks(limit: 1) { id } editedFiles } }`);
  const calls = session.toolCalls.map((call) => call.id);
  const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString();
  const timezone = 'America/Los_Angeles';
  const rule = '[[rule]]\nname = "diffs"\naction = "deny"\ncommand = "git diff"\n';
  const sequences = Array.from({ length: 50 }, (_, index) => index + 1);

  /** A query's name, and after a comma what sets this use of it apart. */
  const uses: Record<string, [variables: object, expected: RegExp, more?: Partial<Operation>]> = {
    Setting: [{}, /"isLocal":true/],
    Attention: [{}, /WORKING/],
    Now: [{ limit: 50 }, /deploy/],
    Around: [{ today: daysAgo(1) }, new RegExp(SHARED_FILE)],
    Sessions: [{ limit: 50 }, /"costUsd":\d/],
    'Sessions, with errors': [{ limit: 50, withErrors: true }, /"errorCount":[1-9]/],
    ProjectPaths: [{}, new RegExp(project)],
    Users: [{}, /owner/],
    Session: [{ id }, /"costUsd":\d/],
    ChatOutline: [{ id, limit: 1000 }, /TOOL_CALL/],
    ChatLines: [{ id, sequences }, /Please look/],
    Runs: [{ id, offset: 0, limit: 1000 }, /"costUsd":\d/],
    Calls: [{ id, offset: 0, limit: 1000 }, /"number":2/],
    TimelineLabels: [{ id, calls, offset: 0, limit: 5 }, /Please look/],
    Call: [{ sessionId: id, id: calls[0] }, /"outputFull":"/],
    Files: [{ id }, /module\d+\.ts/],
    Edits: [{ id, path: session.editedFiles[0], limit: 20 }, /"diff":"/],
    Events: [{ id }, /"summary":"/],
    EventTypes: [{}, /PostToolBatch/],
    Payload: [{ id: session.hooks[0]?.id }, /SessionStart/],
    Export: [{ id: typicalSession, format: 'MARKDOWN', from: 0 }, /Please look/],
    Grants: [{ id: typicalSession }, /ACTIVE/],
    Search: [{ query: 'return' }, /"hit":"return"/i],
    Usage: [{ step: 'DAY', split: 'MODEL', since: daysAgo(30), timezone }, /claude-opus/],
    'Usage, all time by project': [{ step: 'WEEK', split: 'PROJECT', timezone }, new RegExp(project)],
    Tools: [{}, /"p95Ms":\d/],
    Guard: [{ project }, /"ceilingUsd":\d.*deploys/],
    Decisions: [{ limit: 50 }, /rule 0/],
    TryRules: [{ text: rule }, /"summary":"git diff/, { isBulk: true }],
    Health: [{}, /"totalHooks":[1-9]/],
    Gaps: [{}, /"summary":"/],
    Drift: [{}, /"drift":\[/],
    Clients: [{}, /Claude Code/],
    Doctor: [{}, /"status":"OK"/, { isBulk: true }],
    Schema: [{}, /"name":"Session"/],
  };
  const nameOf = (use: string) => use.split(',')[0] ?? '';
  const queries = dashboardQueries();
  requireCoverage("dashboard's queries", queries.keys(), Object.keys(uses).map(nameOf));

  await live.heldCall();
  sandbox.hookline('import', (await live.newTranscript('gaps', true)).folder);
  await sandbox
    .daemon()
    .query(`mutation { setAgentAccess(enabled: true) grantAccess(sessionId: "${typicalSession}") { key } }`);
  return Object.fromEntries(
    Object.entries(uses).map(([use, [variables, expected, more]]) => [
      `dashboard: ${use}`,
      { text: queries.get(nameOf(use)) ?? '', expected, prepare: () => variables, ...more },
    ]),
  );
}
