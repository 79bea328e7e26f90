import { inSight, type Scope, type Viewer } from './access.ts';

export async function userNames({ store }: Scope, owners: readonly number[]): Promise<string[]> {
  const query = store.db.selectFrom('users').select(['id', 'name']);
  const names = new Map(
    (await query.where('id', 'in', [...new Set(owners)]).execute()).map((row) => [row.id, row.name]),
  );
  return owners.map((owner) => names.get(owner) ?? '');
}

/** An id is unique only among one user's sessions, so another user's has that user's name before it. */
export const sessionRef = (viewer: Viewer, id: string, owner: number, ownerName: string): string =>
  owner === viewer.owner ? id : `${ownerName}:${id}`;

/** Undefined also for a user who is not in sight. */
export async function ownerNamed({ store, viewer }: Scope, name: string): Promise<number | undefined> {
  const query = store.db.selectFrom('users').select('id').where(inSight(viewer, 'id'));
  return (await query.where('name', '=', name.normalize()).executeTakeFirst())?.id;
}
