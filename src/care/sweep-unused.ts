import { sql } from 'kysely';
import type { Transaction } from '../store/engine.ts';

/** Removes the rows that sessions share, where no session is left that uses them. */
export async function sweepUnused({ db }: Transaction, owner: number): Promise<void> {
  const hooksOfShape = sql`from hooks where hooks.owner = shapes.owner and hooks.event = shapes.event
    and stamp between first_stamp and last_stamp and shape = shapes.key`;
  const statements = [
    // Counted anew, since a damaged session row no longer says which folders it was counted in.
    sql`update tallies set count = (select count(distinct session) from hooks
      where hooks.owner = tallies.owner and cwd_key = slot) where owner = ${owner} and kind = 'cwd_sessions'`,
    sql`delete from tallies where owner = ${owner} and count = 0`,
    sql`delete from usage where owner = ${owner} and responses = 0`,
    sql`delete from usage_by_time where owner = ${owner} and responses = 0`,
    sql`delete from usage_by_project where owner = ${owner} and responses = 0`,
    sql`delete from shapes where owner = ${owner} and not exists (select 1 ${hooksOfShape})`,
    sql`update shapes set first_stamp = (select stamp ${hooksOfShape} order by stamp limit 1),
      last_stamp = (select stamp ${hooksOfShape} order by stamp desc limit 1) where owner = ${owner}`,
    sql`delete from labels where owner = ${owner}
      and not exists (select 1 from sessions where sessions.owner = labels.owner and project_key = labels.key)
      and not exists (select 1 from hooks where hooks.owner = labels.owner and cwd_key = labels.key)
      and not exists (select 1 from call_files where call_files.owner = labels.owner and file_key = labels.key)
      and key not in (select distinct skill_key from calls where owner = ${owner} and skill_key is not null)`,
  ];
  for (const statement of statements) await statement.execute(db);
}
