import type { Batch } from '../store/merge/batch.ts';
import { saveSessions } from '../store/merge/sessions.ts';
import type { SessionRow } from '../store/tables.ts';
import { ANY_SESSION, putTombstone } from '../store/tombstones.ts';
import { tablesThatAre } from './session-tables.ts';
import { recount, underive } from './underive.ts';

export interface Erasure {
  id: string;
  /** Its items up to this time are refused from now on. */
  until?: number;
  /** In place of that, where a tombstone for all sessions covers it: it stays if it has been active since. */
  before?: number;
  /** A team's server is not told. */
  isOnlyHere?: boolean;
}

async function eraseRecord(batch: Batch, row: SessionRow): Promise<void> {
  const { tx, owner } = batch;
  const responseKeys = await underive(batch, batch.open(row));
  batch.sessions.delete(row.sid);
  await tx.db.deleteFrom('sessions').where('sid', '=', row.sid).execute();
  for (const fork of await tx.find('sessions', ['owner', 'parent_id'], [[owner, row.id]])) {
    // This link was inferred from the responses that the two shared. One that the fork states itself stays.
    if (batch.open(fork).row.contested) fork.parent_id = null;
  }
  await recount(batch, responseKeys);
  await batch.counts.save(tx);
  await saveSessions(batch);
  for (const table of tablesThatAre('by sid')) await tx.db.deleteFrom(table).where('session', '=', row.sid).execute();
}

/** Deletes all that is one session's alone. `batch` must be a new one. Returns whether a session's row went. */
export async function eraseSession(batch: Batch, { id, until, before, isOnlyHere }: Erasure): Promise<boolean> {
  const { tx, owner } = batch;
  const { db } = tx;
  const [row] = await tx.find('sessions', ['owner', 'id'], [[owner, id]]);
  if (row && before !== undefined && row.last_at >= before) return false;
  if (row) await eraseRecord(batch, row);
  await tx.put('unwiped', [{ owner, session: row?.sid ?? null }]);
  // A session may be called `*`, and its tombstone would be taken for everyone's.
  if (until !== undefined && id !== ANY_SESSION) await putTombstone(tx, owner, id, Math.max(until, row?.last_at ?? 0));

  const grants = db.selectFrom('grants').select('id').where('owner', '=', owner).where('session_id', '=', id);
  await db.deleteFrom('grant_reads').where('grant_id', 'in', grants).execute();
  await db
    .updateTable('grant_reads')
    .set({ reader_session_id: null })
    .where('reader', '=', owner)
    .where('reader_session_id', '=', id)
    .execute();
  // A `forwarded` row that outlives its session is what tells a team's server to forget it too.
  for (const table of [...tablesThatAre('by id'), ...(isOnlyHere ? (['forwarded'] as const) : [])])
    await db.deleteFrom(table).where('owner', '=', owner).where('session_id', '=', id).execute();
  await db
    .updateTable('forwarded')
    .set({ sealed: new Uint8Array() })
    .where('owner', '=', owner)
    .where('session_id', '=', id)
    .execute();
  return row !== undefined;
}
