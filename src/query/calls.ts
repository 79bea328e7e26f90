import { sql } from 'kysely';
import type { CallOutcome } from '../model/fact.ts';
import { columnText, distinct } from '../store/merge/batch.ts';
import type { CallRow } from '../store/tables.ts';
import { inSight, type Scope } from './access.ts';
import { eachOf, type Maybe, type Page } from './page.ts';
import { readParts } from './parts.ts';
import { perSession } from './per-session.ts';
import { type Run, rowsOfRuns } from './runs.ts';
import type { Session } from './sessions.ts';
import { type NamedCount, ranked } from './tallies.ts';

export interface CallFilter {
  toolName?: Maybe<string>;
  outcome?: Maybe<CallOutcome>;
  agentId?: Maybe<string>;
}

/** A session's own calls: not those that it repeats from its parent, nor results whose call is unknown. */
const ownCalls = ({ store }: Scope) =>
  store.db.selectFrom('calls').where(sql<boolean>`calls.counted = 1`).where('calls.name', 'is not', null);

function filtered(scope: Scope, { toolName, outcome, agentId }: CallFilter) {
  let query = ownCalls(scope);
  if (toolName != null) query = query.where('name', '=', columnText(toolName));
  if (outcome != null) query = query.where('outcome', '=', outcome);
  if (agentId != null) query = query.where('agent', '=', columnText(agentId));
  return query;
}

export function callsOfSessions(
  scope: Scope,
  sids: readonly number[],
  { limit, offset, newestFirst, ...filter }: Page & CallFilter & { newestFirst?: Maybe<boolean> },
): Promise<CallRow[][]> {
  const direction = newestFirst ? 'desc' : 'asc';
  const query = filtered(scope, filter).selectAll().orderBy('at', direction).orderBy('id', direction);
  return perSession(scope, sids, (sid) => query.where('session', '=', sid).limit(limit).offset(offset));
}

export async function allCallsOf(scope: Scope, sessions: readonly Session[]): Promise<CallRow[][]> {
  const sids = sessions.map(({ row }) => row.sid);
  const query = ownCalls(scope).selectAll().where('session', 'in', sids);
  return eachOf(sids, await query.orderBy('session').orderBy('at').orderBy('id').execute());
}

export const callsOfRuns = (scope: Scope, runs: readonly Run[]): Promise<CallRow[][]> =>
  rowsOfRuns(runs, ({ condition }) =>
    ownCalls(scope).selectAll().where(condition).orderBy('at').orderBy('id').execute(),
  );

export async function callCountsOfRuns(scope: Scope, runs: readonly Run[]): Promise<number[]> {
  const query = ownCalls(scope).select(({ fn }) => [
    'session',
    'run_key',
    fn.min('at').as('at'),
    fn.countAll<number>().as('count'),
  ]);
  const groups = await rowsOfRuns(runs, ({ condition, ownTime }) =>
    query.where(condition).groupBy(['session', 'run_key', ownTime]).execute(),
  );
  return groups.map((rows) => rows.reduce((sum, { count }) => sum + count, 0));
}

export interface CallRef {
  session: number;
  call_key: number | null;
}

export async function callsByKey({ store }: Scope, refs: readonly CallRef[]): Promise<(CallRow | undefined)[]> {
  const rows = await store.find(
    'calls',
    ['session', 'key'],
    distinct(refs.map((ref) => [ref.session, ref.call_key ?? 0])),
  );
  const calls = new Map(rows.map((call) => [`${call.session} ${call.key}`, call]));
  return refs.map((ref) => calls.get(`${ref.session} ${ref.call_key}`));
}

/** The slowest calls of these tools: each tool's index gives its own few, and those are merged. */
export async function slowestCalls(scope: Scope, toolNames: string[], limit: number): Promise<CallRow[]> {
  const query = ownCalls(scope).selectAll().where(inSight(scope.viewer)).where('duration_ms', 'is not', null);
  const ofTools = toolNames.map((name) =>
    query.where('name', '=', name).orderBy('duration_ms', 'desc').limit(limit).execute(),
  );
  const calls = (await Promise.all(ofTools)).flat();
  return calls.sort((a, b) => (b.duration_ms ?? 0) - (a.duration_ms ?? 0) || b.at - a.at).slice(0, limit);
}

export async function toolUsageOf(scope: Scope, sessions: readonly Session[]): Promise<NamedCount[][]> {
  const sids = sessions.map(({ row }) => row.sid);
  const rows = await ownCalls(scope)
    .select(({ fn }) => ['session', sql<string>`name`.as('name'), fn.countAll<number>().as('count')])
    .where('session', 'in', sids)
    .groupBy(['session', 'name'])
    .execute();
  return eachOf(sids, rows).map(ranked);
}

export const inputsOf = (scope: Scope, calls: readonly CallRow[]) =>
  readParts(
    scope,
    calls.map(({ owner, session, id, input_seq }) => ({
      owner,
      session,
      seq: input_seq,
      role: 'tool_call',
      callId: id,
    })),
  );

export const outputsOf = (scope: Scope, calls: readonly CallRow[]) =>
  readParts(
    scope,
    calls.map(({ owner, session, id, output_seq }) => ({
      owner,
      session,
      seq: output_seq,
      role: 'tool_result',
      callId: id,
    })),
  );
