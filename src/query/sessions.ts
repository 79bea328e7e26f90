import { sql } from 'kysely';
import type { SessionClient } from '../model/client.ts';
import { Problem } from '../model/problem.ts';
import { columnText, type OpenSession } from '../store/merge/batch.ts';
import { openDetails } from '../store/session-details.ts';
import type { SessionRow } from '../store/tables.ts';
import { inSight, type Scope } from './access.ts';
import type { Maybe, Page } from './page.ts';
import { FORGOTTEN_AFTER_MS } from './session-state.ts';

export type Session = OpenSession;

export interface SessionFilter {
  project?: Maybe<string>;
  client?: Maybe<SessionClient>;
  /** Active at or after this time. */
  since?: Maybe<number>;
  /** Started before this time. */
  until?: Maybe<number>;
  live?: Maybe<boolean>;
  withErrors?: Maybe<boolean>;
}

export const openSession = ({ store }: Scope, row: SessionRow): Session => ({
  row,
  details: openDetails(store.sealer, row),
});
const visibleSessions = ({ store, viewer }: Scope) => store.db.selectFrom('sessions').where(inSight(viewer));

function filtered(scope: Scope, { project, client, since, until, live, withErrors }: SessionFilter) {
  let query = visibleSessions(scope);
  if (project != null) query = query.where('project_key', '=', scope.store.sealer.fingerprint(project));
  if (client != null) query = query.where('client', '=', client);
  if (since != null) query = query.where('last_at', '>=', since);
  if (until != null) query = query.where('first_at', '<', until);
  if (withErrors) query = query.where('error_count', '>', 0);
  if (live != null) {
    const isLive = sql<boolean>`(state <> 'ended' and (pid is not null or last_at > ${Date.now() - FORGOTTEN_AFTER_MS}))`;
    query = query.where(live ? isLive : sql<boolean>`not ${isLive}`);
  }
  return query;
}

/** The most recently active first. */
export async function listSessions(scope: Scope, filter: SessionFilter, { limit, offset }: Page): Promise<Session[]> {
  const query = filtered(scope, filter).selectAll().orderBy('last_at', 'desc').orderBy('sid', 'desc');
  return (await query.limit(limit).offset(offset).execute()).map((row) => openSession(scope, row));
}

export async function countSessions(scope: Scope, filter: SessionFilter = {}): Promise<number> {
  const query = filtered(scope, filter).select(({ fn }) => fn.countAll<number>().as('count'));
  return (await query.executeTakeFirstOrThrow()).count;
}

export async function sessionsBySid(scope: Scope, sids: readonly number[]): Promise<(Session | undefined)[]> {
  const rows = await visibleSessions(scope)
    .selectAll()
    .where('sid', 'in', [...new Set(sids)])
    .execute();
  const sessions = new Map(rows.map((row) => [row.sid, openSession(scope, row)]));
  return sids.map((sid) => sessions.get(sid));
}

export async function sessionsById(scope: Scope, ids: readonly string[]): Promise<(Session | undefined)[]> {
  const rows = await visibleSessions(scope).selectAll().where('id', 'in', ids.map(columnText)).execute();
  const sessions = new Map(rows.map((row) => [row.id, openSession(scope, row)]));
  return ids.map((id) => sessions.get(id));
}

/** By its id, or by a start or end of the id that only one session has. */
export async function findSession(scope: Scope, name: string): Promise<Session | undefined> {
  const [exact] = await sessionsById(scope, [name]);
  const piece = columnText(name);
  if (exact || piece === '') return exact;
  const { length } = [...piece];
  const matches = await visibleSessions(scope)
    .select('id')
    .where(
      sql<boolean>`(substr(id, 1, ${sql.lit(length)}) = ${piece} or substr(id, length(id) - ${sql.lit(length - 1)}) = ${piece})`,
    )
    .limit(4)
    .execute();
  const ids = matches.map((match) => match.id);
  if (ids.length > 1)
    throw new Problem('invalid', `"${piece}" fits several sessions, such as ${ids.join(', ')}. Give more of the id.`);
  return ids.length === 0 ? undefined : (await sessionsById(scope, ids))[0];
}

export async function requireSession(scope: Scope, name: string): Promise<Session> {
  const session = await findSession(scope, name);
  if (session) return session;
  throw new Problem('not_found', `No session has an id that is, starts with or ends with "${columnText(name)}".`);
}
