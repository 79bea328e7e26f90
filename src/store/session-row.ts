import type { Store } from './store.ts';

/** Enough of a session's row to read its archive and open its details. */
export const sessionRowOf = ({ db }: Store, owner: number, id: string) =>
  db
    .selectFrom('sessions')
    .select(['sid', 'owner', 'id', 'sealed'])
    .where('owner', '=', owner)
    .where('id', '=', id)
    .executeTakeFirst();
