/** Reports read the 15-minute buckets that intake keeps, never the responses, and apply prices as they read. */

import { type RawBuilder, sql } from 'kysely';
import type { SessionClient } from '../model/client.ts';
import { QUARTER_MS } from '../model/quarter.ts';
import { zoned } from '../model/time-zone.ts';
import { TIER_STARTS } from '../model/tokens.ts';
import { readLabels } from '../store/labels.ts';
import type { ResponseRow, TokenColumns } from '../store/tables.ts';
import { addTokenColumns, NO_TOKENS, TOKEN_COLUMNS } from '../store/token-columns.ts';
import { inSight, type Scope } from './access.ts';
import { eachOf, type Maybe, type Page } from './page.ts';
import { perSession } from './per-session.ts';
import type { PriceList } from './prices.ts';
import { timeWithoutRun } from './runs.ts';
import type { Session } from './sessions.ts';
import { type Lot, QUARTERS_PER_DAY, type Spend, spendOf } from './spend.ts';
import { userNames } from './users.ts';

export const USAGE_DIMENSIONS = ['day', 'week', 'month', 'project', 'model', 'session', 'client', 'owner'] as const;
export type Dimension = (typeof USAGE_DIMENSIONS)[number];

export interface UsageFilter {
  /** A bucket counts when any of it lies at or after `since` and before `until`. */
  since?: Maybe<number>;
  until?: Maybe<number>;
  project?: Maybe<string>;
  client?: Maybe<SessionClient>;
  model?: Maybe<string>;
  /** A session's sid. */
  session?: Maybe<number>;
}

export interface UsageLine extends Spend {
  /** One for each dimension. */
  keys: string[];
}

const utcDay = sql<number>`usage.quarter / ${sql.lit(QUARTERS_PER_DAY)}`;
const sumOf = (column: string) => sql<number>`cast(sum(${sql.ref(column)}) as bigint)`.as(column);
const sums = ['responses', ...TOKEN_COLUMNS].map(sumOf);
const isCalendar = (dimension: Dimension) => dimension === 'day' || dimension === 'week' || dimension === 'month';

function buckets({ store, viewer }: Scope, filter: UsageFilter, dimensions: Dimension[]) {
  const { since, until, project, client, model, session } = filter;
  const needsSession = project != null || client != null || dimensions.some((by) => !isCalendar(by) && by !== 'model');
  let query = store.db
    .selectFrom('usage')
    .$if(needsSession, (joined) => joined.innerJoin('sessions', 'sessions.sid', 'usage.session'))
    .where(inSight(viewer, 'usage.owner'))
    .where('responses', '>', 0);
  if (since != null) query = query.where('quarter', '>=', Math.floor(since / QUARTER_MS));
  if (until != null) query = query.where('quarter', '<', Math.ceil(until / QUARTER_MS));
  if (model != null) query = query.where('model', '=', model);
  if (session != null) query = query.where('session', '=', session);
  if (project != null) query = query.where(sql<boolean>`sessions.project_key = ${store.sealer.fingerprint(project)}`);
  if (client != null) query = query.where(sql<boolean>`sessions.client = ${client}`);
  return query;
}

/** The local day since 1970 of a bucket, as SQL, with the zone's offset as it was in each stretch of the history. */
async function localDay({ store, viewer }: Scope, timeZone: string): Promise<RawBuilder<number>> {
  const oldest = store.db.selectFrom('usage').select('quarter').where(inSight(viewer)).orderBy('quarter').limit(1);
  const start = ((await oldest.executeTakeFirst())?.quarter ?? Date.now() / QUARTER_MS) * QUARTER_MS;
  const end = Date.now() + 366 * 86_400_000;
  const offsetOf = (time: Temporal.ZonedDateTime) => Math.round(time.offsetNanoseconds / 1e6 / QUARTER_MS);
  let time = zoned(start, timeZone);
  const stretches: string[] = [];
  for (
    let next = time.getTimeZoneTransition('next');
    next && next.epochMilliseconds < end;
    next = time.getTimeZoneTransition('next')
  ) {
    stretches.push(`when usage.quarter < ${Math.ceil(next.epochMilliseconds / QUARTER_MS)} then ${offsetOf(time)}`);
    time = next;
  }
  const offset =
    stretches.length > 0 ? `case ${stretches.join(' ')} else ${offsetOf(time)} end` : `(${offsetOf(time)})`;
  return sql.raw(`(usage.quarter + ${offset}) / ${QUARTERS_PER_DAY}`);
}

/** A week is named by its Monday. Day 0 was a Thursday. */
function calendarKey(dimension: Dimension, day: number): string {
  const date = new Date((dimension === 'week' ? day - ((day + 3) % 7) : day) * 86_400_000).toISOString();
  return date.slice(0, dimension === 'month' ? 7 : 10);
}

const COLUMNS = {
  project: 'sessions.project_key',
  model: 'usage.model',
  session: 'sessions.id',
  client: 'sessions.client',
  owner: 'usage.owner',
};

type Grouped = Lot & { owner: number } & Record<`by${number}`, string | number>;

async function keyNamer(scope: Scope, dimension: Dimension, column: `by${number}`, lots: Grouped[]) {
  const names = new Map<string | number | undefined, string>();
  if (dimension === 'project') {
    const refs = [
      ...new Map(lots.map((lot) => [lot[column], { owner: lot.owner, key: Number(lot[column]) }])).values(),
    ];
    const paths = await readLabels(scope.store, refs);
    for (const [index, { key }] of refs.entries()) names.set(key, paths[index] ?? '');
  }
  if (dimension === 'owner') {
    const owners = [...new Set(lots.map(({ owner }) => owner))];
    for (const [index, name] of (await userNames(scope, owners)).entries()) names.set(owners[index], name);
  }
  return (lot: Grouped) =>
    names.getOrInsertComputed(lot[column], (value) =>
      isCalendar(dimension) ? calendarKey(dimension, Number(value)) : String(value),
    );
}

/** Rows by time are oldest first; any others are the most costly first. */
export async function usageReport(
  scope: Scope,
  price: PriceList,
  by: Dimension[],
  filter: UsageFilter,
  timeZone: string,
) {
  const day = by.some(isCalendar) ? await localDay(scope, timeZone) : utcDay;
  const groups = by.map((dimension) =>
    isCalendar(dimension) ? day : sql.ref(COLUMNS[dimension as keyof typeof COLUMNS]),
  );
  const lots = (await buckets(scope, filter, by)
    .select([
      ...groups.map((group, index) => sql`${group}`.as(`by${index}`)),
      'usage.owner',
      'model',
      'tier',
      utcDay.as('day'),
      ...sums,
    ])
    .groupBy([utcDay, ...groups.map((group) => sql`${group}`), 'usage.owner', 'model', 'tier'])
    .execute()) as unknown as Grouped[];

  const namers = await Promise.all(by.map((dimension, index) => keyNamer(scope, dimension, `by${index}`, lots)));
  const lines = [...Map.groupBy(lots, (lot) => namers.map((name) => name(lot)).join('\0'))].map(
    ([key, group]): UsageLine => ({ keys: key.split('\0'), ...spendOf(group, price) }),
  );
  const inKeyOrder = (a: UsageLine, b: UsageLine) => (a.keys.join('\0') < b.keys.join('\0') ? -1 : 1);
  const isByTime = by[0] !== undefined && isCalendar(by[0]);
  lines.sort((a, b) => (isByTime ? 0 : (b.costUsd ?? 0) - (a.costUsd ?? 0)) || inKeyOrder(a, b));
  return { rows: lines, totals: spendOf(lots, price) };
}

export const totalSpend = async (scope: Scope, price: PriceList, filter: UsageFilter): Promise<Spend> =>
  (await usageReport(scope, price, [], filter, 'UTC')).totals;

/** Each session's usage, subagents included; `spendOf` prices it. */
export async function lotsOfSessions({ store }: Scope, sessions: readonly Pick<Session, 'row'>[]): Promise<Lot[][]> {
  const sids = sessions.map(({ row }) => row.sid);
  const lots = await store.db
    .selectFrom('usage')
    .select(['session', 'model', 'tier', utcDay.as('day'), ...sums])
    .where('session', 'in', sids)
    .where('responses', '>', 0)
    .groupBy(['session', 'model', 'tier', utcDay])
    .execute();
  return eachOf(sids, lots as unknown as (Lot & { session: number })[]);
}

export type PlacedLot = Lot & Pick<ResponseRow, 'session' | 'run_key' | 'agent' | 'at'>;

/** Each session's responses, summed in lots that each belong to one run and one thread. A remainder belongs to none. */
export async function placedLotsOf({ store }: Scope, sessions: readonly Session[]): Promise<PlacedLot[][]> {
  const sids = sessions.map(({ row }) => row.sid);
  const steps = TIER_STARTS.map(
    (start) => `when input + cache_read + cache_write_5m + cache_write_1h > ${start} then ${start}`,
  );
  const tier = sql.raw<number>(`case ${steps.join(' ')} else 0 end`);
  const day = sql<number>`at / ${sql.lit(QUARTER_MS * QUARTERS_PER_DAY)}`;
  const lots = await store.db
    .selectFrom('responses')
    .select(({ fn }) => ['session', 'run_key', 'agent', 'model', fn.min('at').as('at'), fn.countAll().as('responses')])
    .select([tier.as('tier'), day.as('day'), ...TOKEN_COLUMNS.map(sumOf)])
    .where('session', 'in', sids)
    .where('counted', '=', 1)
    .where('remainder', '=', 0)
    .groupBy(['session', 'run_key', timeWithoutRun, 'agent', 'model', tier, day])
    .execute();
  return eachOf(sids, lots as unknown as PlacedLot[]);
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

export async function allTimeTokens({ store, viewer }: Scope): Promise<TokenColumns> {
  const total = { ...NO_TOKENS };
  for (const row of await store.db.selectFrom('usage_totals').selectAll().where(inSight(viewer)).execute())
    addTokenColumns(total, row);
  return total;
}
