/**
 * Reports read the sums that intake keeps, never the responses, and apply prices as they read. Time is cut wherever a
 * row of the report or a price begins, and each piece is read from the longest stretches that fit into it.
 */
import { sql } from 'kysely';
import type { SessionClient } from '../model/client.ts';
import { QUARTER_MS } from '../model/quarter.ts';
import { readLabels } from '../store/labels.ts';
import type { TokenColumns } from '../store/tables.ts';
import { addTokenColumns, NO_TOKENS } from '../store/token-columns.ts';
import { USAGE_SPANS } from '../store/usage-sums.ts';
import { inSight, type Scope } from './access.ts';
import type { Maybe } from './page.ts';
import { CALENDAR_UNITS, type CalendarUnit, calendarPeriods, cutAt, inStretches, type Period } from './periods.ts';
import { inOrder, type PriceList } from './prices.ts';
import { type Lot, QUARTERS_PER_DAY, type Spend, spendOf, USAGE_SUMS } from './spend.ts';
import { sessionRef, userNames } from './users.ts';

export const USAGE_DIMENSIONS = [...CALENDAR_UNITS, 'project', 'model', 'session', 'client', 'owner'] as const;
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

const [LONGEST_SPAN] = USAGE_SPANS.usage_by_time;
const [WIDEST_SPAN] = USAGE_SPANS.usage_by_project;
const COLUMNS = {
  project: 'project_key',
  model: 'model',
  session: 'session_id',
  client: 'client',
  owner: 'owner',
} as const;

const isCalendar = (dimension: Dimension): dimension is CalendarUnit => !(dimension in COLUMNS);

/** A lot has only the columns that its report needs. */
type Grouped = Lot & { period: number; owner: number; project_key: number; session_id: string; client: string };

/** All of the usage, in the fewest rows. */
const coarsest = ({ store, viewer }: Scope) =>
  store.db
    .selectFrom('usage_by_time')
    .where(inSight(viewer))
    .where('span', '=', LONGEST_SPAN)
    .where('responses', '>', 0);

/** Within each period, every name and every price stays the same. `starts` are those of the stretches that have usage. */
function periodsOf(
  starts: number[],
  priceDays: number[],
  units: CalendarUnit[],
  filter: UsageFilter,
  timeZone: string,
): Period[] {
  const [first, last] = [starts[0], starts.at(-1)];
  if (first === undefined || last === undefined) return [];
  const within = (from: number, to: number) => ({
    from: Math.max(from, Math.floor((filter.since ?? -Infinity) / QUARTER_MS)),
    to: Math.min(to, Math.ceil((filter.until ?? Infinity) / QUARTER_MS)),
  });
  const whole = (quarter: number) => Math.floor(quarter / WIDEST_SPAN) * WIDEST_SPAN;
  const periods =
    units.length > 0
      ? calendarPeriods(
          starts.map((start) => within(start, start + LONGEST_SPAN)),
          units,
          timeZone,
        )
      : [{ ...within(whole(first), whole(last) + WIDEST_SPAN), names: [] }];
  const cuts = priceDays.map((day) => day * QUARTERS_PER_DAY);
  return periods.flatMap((period) => cutAt(period, cuts));
}

/** The coarsest rows that can answer. */
function sourceFor(by: Dimension[], { session, project }: UsageFilter) {
  if (session != null || by.includes('session')) {
    const rows = sql`(select usage.*, 1 as span, quarter as start, project_key, client, sessions.id as session_id
      from usage cross join sessions where sid = session)`;
    return { rows, spans: [1] };
  }
  const table = project != null || by.includes('project') ? 'usage_by_project' : 'usage_by_time';
  return { rows: sql.table(table), spans: USAGE_SPANS[table] };
}

async function lotsIn(
  { store, viewer }: Scope,
  periods: Period[],
  priceTiers: number[],
  by: Dimension[],
  filter: UsageFilter,
): Promise<Grouped[]> {
  const source = sourceFor(by, filter);
  const stretches = periods.flatMap((period, index) =>
    inStretches(period, source.spans).map(({ span, from, to }) => `(${index},${span},${from},${to})`),
  );
  if (stretches.length === 0) return [];
  const { model, session, client, project } = filter;
  const equal = { model, session, client, project_key: project == null ? null : store.sealer.fingerprint(project) };
  const conditions = Object.entries(equal).flatMap(([column, value]) =>
    value == null ? [] : sql`${sql.ref(column)} = ${value}`,
  );
  const columns = new Set(['owner', 'model', ...by.flatMap((one) => (isCalendar(one) ? [] : COLUMNS[one]))]);
  const groups = sql.join([...columns].map((column) => sql.ref(column)));
  // Tiers that none of the models tells apart are summed as one.
  const tier = sql.raw(
    priceTiers.reduce((lower, start) => `case when tier >= ${start} then ${start} else ${lower} end`, 'tier * 0'),
  );
  // Both engines name the columns of `values` alike.
  const inStretch = sql`${source.rows} as sums where span = column2 and start >= column3 and start < column4
    and responses > 0 and ${sql.join([inSight(viewer), ...conditions], sql` and `)}`;
  // Without `offset 0` the planner undoes the lateral join, and compares every stretch with every row.
  const sums = store.dialect.joinsLaterally ? sql`lateral (select * from ${inStretch} offset 0) as sums` : inStretch;
  const { rows } = await sql<Grouped>`
    select column1 as period, ${tier} as tier, ${groups}, ${sql.join(USAGE_SUMS)}
    from (values ${sql.raw(stretches.join())}) as stretches cross join ${sums}
    group by 1, 2, ${groups}`.execute(store.db);
  for (const lot of rows) lot.day = Math.floor((periods[lot.period]?.from ?? 0) / QUARTERS_PER_DAY);
  return rows;
}

async function namerOf(
  scope: Scope,
  dimension: keyof typeof COLUMNS,
  lots: Grouped[],
): Promise<(lot: Grouped) => string> {
  if (dimension === 'model' || dimension === 'client') return (lot) => lot[dimension];
  if (dimension === 'project') {
    const owners = new Map(lots.map((lot) => [lot.project_key, lot.owner]));
    const paths = await readLabels(
      scope.store,
      [...owners].map(([key, owner]) => ({ owner, key })),
    );
    const names = new Map([...owners.keys()].map((key, index) => [key, paths[index]]));
    return (lot) => names.get(lot.project_key) ?? '';
  }
  const owners = [...new Set(lots.map(({ owner }) => owner))];
  const names = new Map((await userNames(scope, owners)).map((name, index) => [owners[index], name]));
  if (dimension === 'owner') return (lot) => names.get(lot.owner) ?? '';
  return ({ session_id, owner }) => sessionRef(scope.viewer, session_id, owner, names.get(owner) ?? '');
}

/** Rows by time are oldest first; any others are the most costly first. */
export async function usageReport(
  scope: Scope,
  price: PriceList,
  by: Dimension[],
  filter: UsageFilter,
  timeZone: string,
) {
  const units = by.filter(isCalendar);
  const used = await coarsest(scope).select(['start', 'model']).distinct().execute();
  const steps = used.map(({ model }) => price.stepsOf(model));
  const [starts, priceDays] = [used.map(({ start }) => start), steps.flatMap(({ days }) => days)];
  const periods = periodsOf(inOrder(starts), inOrder(priceDays), units, filter, timeZone);
  const lots = await lotsIn(scope, periods, inOrder(steps.flatMap(({ tiers }) => tiers)), by, filter);
  const namers = await Promise.all(
    by.map((dimension) =>
      isCalendar(dimension)
        ? (lot: Grouped) => periods[lot.period]?.names[units.indexOf(dimension)] ?? ''
        : namerOf(scope, dimension, lots),
    ),
  );
  const lines = [...Map.groupBy(lots, (lot) => namers.map((name) => name(lot)).join('\0'))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, group]): UsageLine => ({ keys: key.split('\0'), ...spendOf(group, price) }));
  if (by[0] === undefined || !isCalendar(by[0])) lines.sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0));
  return { rows: lines, totals: spendOf(lots, price) };
}

export const totalSpend = async (scope: Scope, price: PriceList, filter: UsageFilter): Promise<Spend> =>
  (await usageReport(scope, price, [], filter, 'UTC')).totals;

export async function allTimeTokens(scope: Scope): Promise<TokenColumns> {
  const total = { ...NO_TOKENS };
  for (const row of await coarsest(scope).select(USAGE_SUMS).groupBy('owner').execute()) addTokenColumns(total, row);
  return total;
}
