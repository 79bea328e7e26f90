import { Problem } from '../model/problem.ts';
import type { Row } from '../store/engine.ts';
import { LOCAL_OWNER, type Store } from '../store/store.ts';

export type User = Row<'users'>;

/** No colon, since `NAME:ID` names another user's session. */
const USER_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._@+-]{0,99}$/u;

export const listUsers = ({ db }: Store): Promise<User[]> =>
  db.selectFrom('users').selectAll().where('removed_at', 'is', null).orderBy('id').execute();

export async function requireUser({ db }: Store, name: string): Promise<User> {
  const named = db.selectFrom('users').selectAll().where('name', '=', name.normalize());
  const user = await named.where('removed_at', 'is', null).executeTakeFirst();
  if (user) return user;
  throw new Problem('not_found', 'There is no user of that name.');
}

/** Refuses a name that is taken: a new token for it would open that user's record to whoever asked. */
export async function addUser(store: Store, given: string, role: User['role']): Promise<User> {
  const name = given.normalize();
  if (!USER_NAME.test(name))
    throw new Problem(
      'invalid',
      'A name has 1 to 100 letters, digits and . _ @ + -, and starts with a letter or digit.',
    );
  const user = await store.transact(({ db }) =>
    db
      .insertInto('users')
      .values({ name, role })
      .onConflict((conflict) => conflict.doNothing())
      .returningAll()
      .executeTakeFirst(),
  );
  if (user) return user;
  throw new Problem('conflict', `There is a user ${name} already. \`hookline user token ${name}\` makes a new token.`);
}

/** Ends every credential of the user. The record stays in the team's totals, and the name is free for someone new. */
export async function removeUser(store: Store, name: string): Promise<User> {
  const user = await requireUser(store, name);
  if (user.id === LOCAL_OWNER)
    throw new Problem('invalid', `${user.name} holds the master key, and cannot be removed.`);
  const now = Date.now();
  await store.transact(async ({ db }) => {
    const gone = { name: `${user.name} (removed ${user.id})`, removed_at: now };
    await db.updateTable('users').set(gone).where('id', '=', user.id).execute();
    for (const table of ['tokens', 'grants'] as const) {
      const inForce = db.updateTable(table).where('owner', '=', user.id).where('revoked_at', 'is', null);
      await inForce.set({ revoked_at: now }).execute();
    }
    for (const table of ['shares', 'machines', 'orders'] as const)
      await db.deleteFrom(table).where('owner', '=', user.id).execute();
    await db.deleteFrom('shares').where('reader', '=', user.id).execute();
  });
  return user;
}
