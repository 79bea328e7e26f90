import { sql } from 'kysely';
import type { SessionClient } from '../model/client.ts';
import { MAX_ID_CHARACTERS } from '../model/limits.ts';
import { Problem } from '../model/problem.ts';
import { columnText, type OpenSession } from '../store/merge/batch.ts';
import { openDetails } from '../store/session-details.ts';
import type { SessionRow } from '../store/tables.ts';
import { inSight, mayReadContent, narrowedTo, type Scope } from './access.ts';
import type { Maybe, Page } from './page.ts';
import { FORGOTTEN_AFTER_MS } from './session-state.ts';
import { talliesOf } from './tallies.ts';
import { ownerNamed } from './users.ts';

export type Session = OpenSession;

export interface SessionFilter {
  /** A user's name. */
  owner?: Maybe<string>;
  project?: Maybe<string>;
  client?: Maybe<SessionClient>;
  /** Active at or after this time. */
  since?: Maybe<number>;
  /** Started before this time. */
  until?: Maybe<number>;
  live?: Maybe<boolean>;
  withErrors?: Maybe<boolean>;
}

/** Of a session's details, only the title and the start of its first prompt are content. */
export function openSession({ store, viewer }: Scope, row: SessionRow): Session {
  const details = openDetails(store.sealer, row);
  if (!mayReadContent(viewer, { owner: row.owner, session: row.sid })) details.title = details.opening = undefined;
  return { row, details };
}

const visibleSessions = ({ store, viewer }: Scope) => store.db.selectFrom('sessions').where(inSight(viewer));

function filtered(scope: Scope, { owner, project, client, since, until, live, withErrors }: SessionFilter) {
  let query = visibleSessions(scope);
  if (owner != null)
    query = query.where('owner', '=', scope.store.db.selectFrom('users').select('id').where('name', '=', owner));
  if (project != null) query = query.where('project_key', '=', scope.store.sealer.fingerprint(project));
  // The index of times holds this and `error_count` to be tested in passing. A bare column would be searched for.
  if (client != null) query = query.where(sql<boolean>`client || '' = ${client}`);
  if (since != null) query = query.where('last_at', '>=', since);
  if (until != null) query = query.where('first_at', '<', until);
  if (withErrors) query = query.where(sql<boolean>`error_count + 0 > 0`);
  if (live != null) {
    const recent = Date.now() - FORGOTTEN_AFTER_MS;
    const isLive = sql<boolean>`(state <> 'ended' and (pid is not null or last_at > ${recent}))`;
    // This follows from the above, and lets the index of times pass over the history.
    const oldest = sql<number>`coalesce((select min(last_at) from sessions where pid > 0 and last_at < ${recent}), ${recent})`;
    query = live ? query.where(isLive).where('last_at', '>=', oldest) : query.where(sql<boolean>`not ${isLive}`);
  }
  return query;
}

/** The most recently active first. */
export async function listSessions(scope: Scope, filter: SessionFilter, { limit, offset }: Page): Promise<Session[]> {
  const query = filtered(scope, filter).selectAll().orderBy('last_at', 'desc').orderBy('sid', 'desc');
  return (await query.limit(limit).offset(offset).execute()).map((row) => openSession(scope, row));
}

export async function countSessions(scope: Scope, filter: SessionFilter = {}): Promise<number> {
  const { owner, project, client, since, until, live, withErrors } = filter;
  const query = filtered(scope, filter).select(({ fn }) => fn.countAll<number>().as('count'));
  if (withErrors || [owner, client, since, until, live].some((value) => value != null))
    return (await query.executeTakeFirstOrThrow()).count;
  const slot = project == null ? undefined : scope.store.sealer.fingerprint(project);
  const withoutProject = await query.where('project_key', '=', 0).executeTakeFirstOrThrow();
  return (await talliesOf(scope, 'sessions', { slot })).reduce((sum, { count }) => sum + count, withoutProject.count);
}

export async function sessionsBySid(scope: Scope, sids: readonly number[]): Promise<(Session | undefined)[]> {
  const rows = await visibleSessions(scope)
    .selectAll()
    .where('sid', 'in', [...new Set(sids)])
    .execute();
  const sessions = new Map(rows.map((row) => [row.sid, openSession(scope, row)]));
  return sids.map((sid) => sessions.get(sid));
}

async function byId(scope: Scope, ids: readonly string[]): Promise<(Session | undefined)[]> {
  const rows = await visibleSessions(scope).selectAll().where('id', 'in', ids.map(columnText)).execute();
  const sessions = new Map(rows.map((row) => [row.id, openSession(scope, row)]));
  return ids.map((id) => sessions.get(id));
}

/** An id is unique only among one owner's sessions: by default the viewer's own. */
export const sessionsById = (scope: Scope, ids: readonly string[], owner = scope.viewer.owner) =>
  byId(narrowedTo(scope, owner), ids);

/** Ids sort by their bytes, and no character is higher than this one. */
const startingWith = (piece: string) =>
  sql<boolean>`id > ${piece} and id <= ${piece + '\u{10ffff}'.repeat(MAX_ID_CHARACTERS)}`;

/** How many of an id's last characters are indexed. */
const INDEXED_END = 4;

function endingWith(piece: string) {
  const characters = [...piece];
  const hasLast = (count: number) =>
    sql<boolean>`substr(id, length(id) - ${sql.lit(count - 1)}) = ${characters.slice(-count).join('')}`;
  const whole = hasLast(characters.length);
  return characters.length > INDEXED_END ? sql<boolean>`${hasLast(INDEXED_END)} and ${whole}` : whole;
}

async function findAmong(scope: Scope, name: string): Promise<Session | undefined> {
  const piece = columnText(name);
  if (piece === '') return undefined;
  const some = visibleSessions(scope).selectAll().limit(4);
  let matches = await some.where('id', '=', piece).execute();
  if (matches.length === 0) {
    const found = await Promise.all([startingWith(piece), endingWith(piece)].map((test) => some.where(test).execute()));
    matches = [...new Map(found.flat().map((row) => [row.sid, row])).values()].slice(0, 4);
  }
  if (matches.length <= 1) return matches[0] && openSession(scope, matches[0]);
  const ids = new Set(matches.map((match) => match.id));
  throw new Problem(
    'invalid',
    ids.size === 1
      ? `Several users have a session "${piece}". Name it as USER:${piece}.`
      : `"${piece}" fits several sessions, such as ${[...ids].join(', ')}. Give more of the id.`,
  );
}

/** By its id, or by a start or end of the id that only one session has. An admin may put `USER:` before either. */
export async function findSession(scope: Scope, name: string): Promise<Session | undefined> {
  if ((scope.viewer.admin?.owners.length ?? 1) === 1) return findAmong(scope, name);
  const [own] = await sessionsById(scope, [name]);
  const [, user, rest = ''] = /^([^:]+):(.+)$/s.exec(name) ?? [];
  const owner = user && (await ownerNamed(scope, user));
  return own ?? (owner ? findAmong(narrowedTo(scope, owner), rest) : findAmong(scope, name));
}

export async function requireSession(scope: Scope, name: string): Promise<Session> {
  const session = await findSession(scope, name);
  if (session) return session;
  throw new Problem('not_found', `No session has an id that is, starts with or ends with "${columnText(name)}".`);
}
