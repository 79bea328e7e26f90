import { type Expression, type SqlBool, sql } from 'kysely';
import { QUARTER_MS } from '../model/quarter.ts';
import { TIER_STARTS } from '../model/tokens.ts';
import type { AgentRow, ResponseRow } from '../store/tables.ts';
import type { Scope } from './access.ts';
import { eachOf, type Page } from './page.ts';
import { perSession } from './per-session.ts';
import { type Run, rowsOfRuns } from './runs.ts';
import type { Session } from './sessions.ts';
import { type Lot, QUARTERS_PER_DAY, TOKEN_SUMS, USAGE_SUMS } from './spend.ts';

const utcDay = sql<number>`quarter / ${sql.lit(QUARTERS_PER_DAY)}`;

/** Each session's usage, subagents included; `spendOf` prices it. */
export async function lotsOfSessions({ store }: Scope, sessions: readonly Pick<Session, 'row'>[]): Promise<Lot[][]> {
  const sids = sessions.map(({ row }) => row.sid);
  const lots = await store.db
    .selectFrom('usage')
    .select(['session', 'model', 'tier', utcDay.as('day'), ...USAGE_SUMS])
    .where('session', 'in', sids)
    .where('responses', '>', 0)
    .groupBy(['session', 'model', 'tier', utcDay])
    .execute();
  return eachOf(sids, lots as unknown as (Lot & { session: number })[]);
}

type PlacedLot = Lot & Pick<ResponseRow, 'session' | 'run_key' | 'agent' | 'at'>;

/** Responses, summed in lots that each belong to one run and one thread. A remainder belongs to none. */
async function placedLots(
  { store }: Scope,
  condition: Expression<SqlBool>,
  ...alsoBy: Expression<unknown>[]
): Promise<PlacedLot[]> {
  const steps = TIER_STARTS.map(
    (start) => `when input + cache_read + cache_write_5m + cache_write_1h > ${start} then ${start}`,
  );
  const tier = sql.raw<number>(`case ${steps.join(' ')} else 0 end`);
  const day = sql<number>`at / ${sql.lit(QUARTER_MS * QUARTERS_PER_DAY)}`;
  const lots = await store.db
    .selectFrom('responses')
    .select(({ fn }) => ['session', 'run_key', 'agent', 'model', fn.min('at').as('at'), fn.countAll().as('responses')])
    .select([tier.as('tier'), day.as('day'), ...TOKEN_SUMS])
    .where(condition)
    .where('counted', '=', 1)
    .where('remainder', '=', 0)
    .groupBy(['session', 'run_key', 'agent', 'model', tier, day, ...alsoBy])
    .execute();
  return lots as unknown as PlacedLot[];
}

export const lotsOfRuns = (scope: Scope, runs: readonly Run[]): Promise<Lot[][]> =>
  rowsOfRuns(runs, ({ condition, ownTime }) => placedLots(scope, condition, ownTime));

export async function lotsOfAgents(scope: Scope, agents: readonly AgentRow[]): Promise<Lot[][]> {
  const sids = [...new Set(agents.map(({ session }) => session))];
  const lots = await placedLots(scope, sql`session in (${sql.join(sids)}) and agent is not null`);
  const byAgent = Map.groupBy(lots, ({ session, agent }) => `${session} ${agent}`);
  return agents.map(({ session, id }) => byAgent.get(`${session} ${id}`) ?? []);
}

/** A page of each session's own responses, oldest first. */
export function responsesOf(scope: Scope, sids: readonly number[], { limit, offset }: Page): Promise<ResponseRow[][]> {
  const query = scope.store.db
    .selectFrom('responses')
    .selectAll()
    .where('counted', '=', 1)
    .orderBy('at')
    .orderBy('model')
    .orderBy('output')
    .orderBy('input')
    .orderBy('key');
  return perSession(scope, sids, (sid) => query.where('session', '=', sid).limit(limit).offset(offset));
}
