import { messageOf, Problem } from '../model/problem.ts';
import type { Housekeeper } from '../record/housekeeping/housekeeper.ts';
import type { Store } from '../store/store.ts';
import type { BulkWorker } from './bulk-worker.ts';

const IDS_PER_STATEMENT = 10_000;

export const isWipeDue = async ({ db }: Store): Promise<boolean> =>
  (await db.selectFrom('unwiped').select('id').limit(1).executeTakeFirst()) !== undefined;

/**
 * Removes the traces of deleted and rewritten rows from the shared tables, the index, the file's unused room and its
 * log. What is due is noted in the transaction that made it so, and so a wipe that a crash cut short is done later.
 */
export async function wipe(store: Store, housekeeper: Housekeeper, { calls, write }: BulkWorker): Promise<void> {
  const due = await store.db
    .selectFrom('unwiped')
    .leftJoin('sessions', 'sessions.sid', 'unwiped.session')
    .select(['unwiped.id', 'unwiped.owner', 'session', 'sid'])
    .orderBy('unwiped.id')
    .execute();
  if (due.length === 0) return;
  try {
    for (const owner of new Set(due.map((row) => row.owner))) await write(() => calls.sweep(owner));
    const sids = due.flatMap(({ session }) => session ?? []);
    if (due.some(({ sid }) => sid !== null)) await housekeeper.rebuildIndex();
    else if (sids.length > 0) await housekeeper.dropFromIndex(sids);
    if (!store.shared) await write(() => calls.rewriteFile());
  } catch (cause) {
    const message = `The rows are changed, but their traces are not wiped from the files yet. That is tried again each hour, and at each start. ${messageOf(cause)}`;
    throw new Problem('unavailable', message, { cause });
  }
  // By id and not up to the last: on PostgreSQL a lower one may have been committed since.
  await store.transact(async ({ db }) => {
    for (const some of Map.groupBy(due, (_, index) => Math.floor(index / IDS_PER_STATEMENT)).values()) {
      const ids = some.map(({ id }) => id);
      await db.deleteFrom('unwiped').where('id', 'in', ids).execute();
    }
  });
}
