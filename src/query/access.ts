/**
 * Who may see and do what. A member has their own rows in sight. An admin has everyone's, but another user's content
 * only where that user has shared the session. Every query limits its rows with `inSight`, and reads content only
 * through `readContent`, or after `mayReadContent`.
 */
import { type Expression, type SqlBool, sql } from 'kysely';
import type { Item } from '../model/item.ts';
import { Problem } from '../model/problem.ts';
import { type ItemRef, type Reading, readItems } from '../store/archive.ts';
import type { Store } from '../store/store.ts';

declare module '../store/tables.ts' {
  interface Tables {
    shares: { owner: number; session_id: string; reader: number; expires_at: number };
  }
}

/** With `owner` alone it sees what a member does. Agents never get more. */
export interface Viewer {
  owner: number;
  admin?: {
    /** Every user, the admin too. */
    owners: number[];
    /** The sids of the sessions that were shared with the admin. */
    shared: Set<number>;
  };
}

/** A store, as one viewer sees it. */
export interface Scope extends Reading {
  store: Store;
  viewer: Viewer;
}

/** What a person may see now. */
export async function viewerOf({ db }: Store, owner: number): Promise<Viewer> {
  const isAdmin = db.selectFrom('users').select('id').where('id', '=', owner).where('role', '=', 'admin');
  const users = await db
    .selectFrom('users')
    .select('id')
    .where(({ exists }) => exists(isAdmin))
    .execute();
  if (users.length === 0) return { owner };
  const shared = db
    .selectFrom('shares')
    .innerJoin('sessions', (join) =>
      join.onRef('sessions.owner', '=', 'shares.owner').onRef('sessions.id', '=', 'shares.session_id'),
    )
    .select('sid')
    .where('reader', '=', owner)
    .where('expires_at', '>', Date.now());
  const sids = users.length > 1 ? await shared.execute() : [];
  return { owner, admin: { owners: users.map(({ id }) => id), shared: new Set(sids.map(({ sid }) => sid)) } };
}

/** The same store, with only one owner's rows in sight. */
export const narrowedTo = ({ store, viewer }: Scope, owner: number): Scope => ({
  store,
  viewer: viewer.admin ? { ...viewer, admin: { ...viewer.admin, owners: [owner] } } : viewer,
});

/** `column` is the owner column of the table in question. */
export function inSight({ owner, admin }: Viewer, column = 'owner'): Expression<SqlBool> {
  const owners = admin?.owners ?? [owner];
  return owners.length === 1
    ? sql<SqlBool>`${sql.ref(column)} = ${owners[0]}`
    : sql<SqlBool>`${sql.ref(column)} in (${sql.raw(owners.join())})`;
}

/** The same test, for a row or a message that is in memory. It holds for a user who is added later too. */
export const isInSight = (viewer: Viewer, owner: number): boolean =>
  viewer.admin !== undefined || viewer.owner === owner;

export const mayReadContent = (viewer: Viewer, { owner, session }: { owner: number; session: number }): boolean =>
  viewer.owner === owner || viewer.admin?.shared.has(session) === true;

export function requireAdmin(viewer: Viewer): void {
  if (!viewer.admin) throw new Problem('forbidden', 'Only an admin can do this.');
}

/** An admin can hold any session back. To let an agent go on, or to speak to it, is for its owner. */
export function requireControl(viewer: Viewer, owner: number, action: 'stop' | 'pause' | 'resume'): void {
  if (viewer.owner === owner || (viewer.admin && action !== 'resume')) return;
  throw new Problem('forbidden', `Only the session's owner can ${action} it.`);
}

export type ContentRef = ItemRef & { owner: number };

/** Undefined for each item that the viewer may not read. */
export async function readContent(
  { store, viewer, blocks, times, onItem }: Scope,
  refs: readonly (ContentRef | undefined)[],
): Promise<(Item | Problem | undefined)[]> {
  const allowed = refs.filter((ref): ref is ContentRef => ref !== undefined && mayReadContent(viewer, ref));
  const items = await readItems(store, allowed, { blocks, times, onItem });
  const byRef = new Map(allowed.map((ref, index) => [ref, items[index]]));
  return refs.map((ref) => ref && byRef.get(ref));
}
