import type { Batch, OpenSession } from '../store/merge/batch.ts';
import { mergeCalls } from '../store/merge/calls.ts';
import { settleRemainders } from '../store/merge/remainders.ts';
import { mergeResponses } from '../store/merge/responses.ts';
import { tablesThatAre } from './session-tables.ts';

/** Counts a session's derived rows out, and deletes them. Returns the keys of the responses that it had. */
export async function underive({ tx, counts }: Batch, { row, details }: OpenSession): Promise<number[]> {
  const own = [[row.sid]];
  counts.session(row, -1);
  for (const hook of await tx.find('hooks', ['session'], own)) counts.hook(hook, -1);
  for (const call of await tx.find('calls', ['session'], own)) counts.call(call, row, -1);
  for (const key of details.cwdKeys) counts.tally('cwd_sessions', '', '', key, -1);
  const responses = await tx.find('responses', ['session'], own);
  for (const response of responses) counts.response(response, row, -1);
  for (const table of tablesThatAre('derived')) await tx.db.deleteFrom(table).where('session', '=', row.sid).execute();
  return responses.map(({ key }) => key);
}

/** Decides again for whom these responses count, with the calls that they asked for and what is left of each total. */
export async function recount(batch: Batch, responseKeys: number[]): Promise<void> {
  const recounted = await mergeResponses(batch, responseKeys);
  await settleRemainders(batch, [...batch.sessions.values()]);
  await mergeCalls(batch, recounted);
}
