/** Who may see what. Every query limits its rows with `inSight`, and reads content only through `readContent`. */
import { type Expression, type SqlBool, sql } from 'kysely';
import type { Item } from '../model/item.ts';
import type { Problem } from '../model/problem.ts';
import { type ItemRef, readItems } from '../store/archive.ts';
import type { Store } from '../store/store.ts';

export interface Viewer {
  owner: number;
}

/** A store, as one viewer sees it. */
export interface Scope {
  store: Store;
  viewer: Viewer;
}

/** `column` is the owner column of the table in question. */
export const inSight = (viewer: Viewer, column = 'owner'): Expression<SqlBool> =>
  sql<SqlBool>`${sql.ref(column)} = ${viewer.owner}`;

/** The same test, for a row or a message that is in memory. */
export const isInSight = (viewer: Viewer, owner: number): boolean => viewer.owner === owner;

export const mayReadContent = (viewer: Viewer, { owner }: { owner: number; session: number }): boolean =>
  viewer.owner === owner;

export type ContentRef = ItemRef & { owner: number };

/** Undefined for each item that the viewer may not read. */
export async function readContent(
  { store, viewer }: Scope,
  refs: readonly (ContentRef | undefined)[],
): Promise<(Item | Problem | undefined)[]> {
  const allowed = refs.filter((ref): ref is ContentRef => ref !== undefined && mayReadContent(viewer, ref));
  const items = await readItems(store, allowed);
  const byRef = new Map(allowed.map((ref, index) => [ref, items[index]]));
  return refs.map((ref) => ref && byRef.get(ref));
}
