import { type SqlBool, sql } from 'kysely';
import { catalogues } from '../clients/catalogues.ts';
import { Problem } from '../model/problem.ts';
import { columnText } from '../store/merge/batch.ts';
import type { HookRow } from '../store/tables.ts';
import { inSight, narrowedTo, type Scope } from './access.ts';
import type { Maybe, Page } from './page.ts';
import { perSession } from './per-session.ts';
import { findSession } from './sessions.ts';
import { talliesOf } from './tallies.ts';

export const KNOWN_EVENTS = new Set(Object.values(catalogues).flatMap(({ events }) => Object.keys(events)));
/** Stands for every event that no catalogue knows. */
export const OTHER_EVENT = 'Other';
const CONCURRENT_MICROSECONDS = 1000;

export interface HookFilter {
  eventType?: Maybe<string>;
  toolName?: Maybe<string>;
  sessionId?: Maybe<string>;
  cwd?: Maybe<string>;
  /** Both ends are included. */
  recordedAt?: Maybe<{ from?: Maybe<number>; to?: Maybe<number> }>;
}

export const HOOK_SORT_COLUMNS = {
  recordedAt: 'hooks.stamp',
  eventType: 'hooks.event',
  toolName: 'hooks.tool',
  sessionId: 'sessions.id',
} as const;
export interface HookSort {
  field: keyof typeof HOOK_SORT_COLUMNS;
  direction: 'asc' | 'desc';
}
const NEWEST_FIRST: HookSort = { field: 'recordedAt', direction: 'desc' };

/** Of two hooks with one stamp, a call's start comes first. */
const startsFirst = sql<number>`case when hooks.event = 'PreToolUse' then 0 else 1 end`;
export const isEvent = (wanted: string, name: string) =>
  wanted === OTHER_EVENT ? !KNOWN_EVENTS.has(name) : name === wanted;

/**
 * The counts kept at intake say which filter leaves the fewest rows, and which names hide behind `Other`.
 * Each other filter is written so that no index can serve it, which leaves the planner the right one.
 */
async function plan(
  scope: Scope,
  { eventType, toolName, sessionId, cwd, recordedAt }: HookFilter,
  order: HookSort['field'] = 'recordedAt',
) {
  const { store, viewer } = scope;
  const tallies = await talliesOf(scope, 'hooks');
  const sum = (rows: { count: number }[]) => rows.reduce((total, row) => total + row.count, 0);
  const ofEvent = tallies.filter(({ name }) => eventType == null || isEvent(eventType, name));
  const ofTool = (rows: typeof tallies) => rows.filter(({ detail }) => toolName == null || detail === toolName);
  const cwdKey = cwd == null ? undefined : store.sealer.fingerprint(cwd);
  const sizes = {
    event: eventType == null ? Infinity : sum(ofEvent),
    tool: toolName == null ? Infinity : sum(ofTool(tallies)),
    cwd_key: cwdKey === undefined ? Infinity : sum(await talliesOf(scope, 'cwd_hooks', { slot: cwdKey })),
  };
  const smallest = sessionId == null ? Math.min(...Object.values(sizes)) : -1;
  const column = (name: keyof typeof sizes) =>
    sizes[name] === smallest ? sql.ref(`hooks.${name}`) : sql`coalesce(${sql.ref(`hooks.${name}`)}, null)`;

  const matching = sum(ofTool(ofEvent));
  const conditions = [inSight(viewer, order === 'sessionId' ? 'sessions.owner' : 'hooks.owner')];
  if (matching === 0) conditions.push(sql`1 = 0`);
  if (order === 'recordedAt') conditions.push(sql`hooks.stamp >= 0`);
  if (sessionId != null) {
    const sid = viewer.admin?.owners[1] && ((await findSession(scope, sessionId))?.row.sid ?? -1);
    const sessions = store.db.selectFrom('sessions').select('sid').where(inSight(viewer));
    // The session's own index is the one to use, and the session is known to be in sight.
    conditions[0] = sql`hooks.session = ${sid ?? sessions.where('id', '=', columnText(sessionId))}`;
  }
  const events = [...new Set(ofEvent.map(({ name }) => name))];
  if (eventType != null) conditions.push(sql`${column('event')} in (${sql.join(events.length > 0 ? events : [''])})`);
  if (toolName != null) conditions.push(sql`${column('tool')} = ${columnText(toolName)}`);
  if (cwdKey !== undefined) conditions.push(sql`${column('cwd_key')} = ${cwdKey}`);
  if (recordedAt?.from != null) conditions.push(sql`hooks.stamp >= ${recordedAt.from * 1000}`);
  if (recordedAt?.to != null) conditions.push(sql`hooks.stamp < ${(recordedAt.to + 1) * 1000}`);
  // A cross join keeps its order, so sessions come by their index and each one's hooks by its own.
  const bySession = store.db.selectFrom('sessions').crossJoin('hooks').whereRef('hooks.session', '=', 'sessions.sid');
  const hooks = store.db.selectFrom('hooks');
  const source = order === 'sessionId' ? (bySession as unknown as typeof hooks) : hooks;
  return {
    query: source.where(({ and }) => and(conditions)),
    knownCount: sessionId == null && cwd == null && recordedAt == null ? matching : undefined,
  };
}

type HookQuery = Awaited<ReturnType<typeof plan>>['query'];

const inTimeOrder = (query: HookQuery, direction: HookSort['direction']) =>
  query.orderBy('hooks.stamp', direction).orderBy(startsFirst, direction).orderBy('hooks.id', direction);

export async function listHooks(scope: Scope, filter: HookFilter, page: Page, sort = NEWEST_FIRST): Promise<HookRow[]> {
  let { query } = await plan(scope, filter, sort.field);
  if (sort.field !== 'recordedAt') {
    const nulls = sql.raw(sort.direction === 'asc' ? 'asc nulls first' : 'desc nulls last');
    query = query.orderBy(sql`${sql.ref(HOOK_SORT_COLUMNS[sort.field])} ${nulls}`);
  }
  return inTimeOrder(query, sort.direction).selectAll('hooks').limit(page.limit).offset(page.offset).execute();
}

export async function countHooks(scope: Scope, filter: HookFilter): Promise<number> {
  const { query, knownCount } = await plan(scope, filter);
  return (
    knownCount ?? (await query.select(({ fn }) => fn.countAll<number>().as('count')).executeTakeFirstOrThrow()).count
  );
}

/** An id is unique only among one owner's hooks. Without `owner`, the viewer's own goes before another's. */
export async function hooksById(
  scope: Scope,
  ids: readonly string[],
  owner?: number,
): Promise<(HookRow | undefined)[]> {
  const { store, viewer } = owner === undefined ? scope : narrowedTo(scope, owner);
  const query = store.db.selectFrom('hooks').selectAll().where(inSight(viewer)).orderBy(sql`owner = ${viewer.owner}`);
  const hooks = new Map((await query.where('id', 'in', ids.map(columnText)).execute()).map((row) => [row.id, row]));
  return ids.map((id) => hooks.get(id));
}

export const recordedAtOf = (hook: HookRow): number => Math.floor(hook.stamp / 1000);

export const cursorOf = (hook: HookRow): string =>
  Buffer.from(`${new Date(recordedAtOf(hook)).toISOString()}|${hook.id}`).toString('base64');

/** Newest first. Hooks that arrive meanwhile never shift a page. */
export async function pageHooks(scope: Scope, filter: HookFilter, size: number, after: Maybe<string>) {
  let { query } = await plan(scope, filter);
  if (after) {
    const [, time = '', id = ''] = /^([^|]+)\|(.+)$/s.exec(Buffer.from(after, 'base64').toString()) ?? [];
    if (Number.isNaN(Date.parse(time))) {
      throw new Problem('invalid', '`after` is not a cursor. Pass the `endCursor` of the page before.');
    }
    // The cursor's time is in milliseconds; the hook that it names has the exact stamp, unless it was forgotten since.
    const [last] = await hooksById(scope, [id]);
    const stamp = last?.stamp ?? Date.parse(time) * 1000;
    const rank = sql.lit(last?.event === 'PreToolUse' ? 0 : 1);
    query = query
      .where('hooks.stamp', '<=', stamp)
      .where(sql<SqlBool>`(hooks.stamp, ${startsFirst}, hooks.id) < (${stamp}, ${rank}, ${columnText(id)})`);
  }
  const rows = await inTimeOrder(query, 'desc')
    .selectAll('hooks')
    .limit(size + 1)
    .execute();
  return { hooks: rows.slice(0, size), hasNextPage: rows.length > size };
}

/** A page of each session's hooks, oldest first, in one query. */
export function hooksOfSessions(
  scope: Scope,
  sids: readonly number[],
  page: Page,
  event?: string,
): Promise<HookRow[][]> {
  const all = scope.store.db.selectFrom('hooks');
  const query = inTimeOrder(event === undefined ? all : all.where('event', '=', event), 'asc').selectAll();
  return perSession(scope, sids, (sid) => query.where('session', '=', sid).limit(page.limit).offset(page.offset));
}

/** Stamps less than a millisecond apart say nothing of order, unless they are the start and the end of one call. */
export async function areConcurrent({ store, viewer }: Scope, hooks: readonly HookRow[]): Promise<boolean[]> {
  const rows = await store.db
    .selectFrom('hooks')
    .select('hooks.id')
    .where(inSight(viewer, 'hooks.owner'))
    .where(
      'hooks.id',
      'in',
      hooks.map((hook) => hook.id),
    )
    .where(
      sql<SqlBool>`exists (select 1 from hooks as other where other.session = hooks.session and other.id <> hooks.id
        and other.stamp > hooks.stamp - ${CONCURRENT_MICROSECONDS} and other.stamp < hooks.stamp + ${CONCURRENT_MICROSECONDS}
        and (other.call_key is null or hooks.call_key is null or other.call_key <> hooks.call_key))`,
    )
    .execute();
  const concurrent = new Set(rows.map((row) => row.id));
  return hooks.map((hook) => concurrent.has(hook.id));
}
