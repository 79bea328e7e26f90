import type { HookRow } from '../tables.ts';
import { type Batch, columnText, optionalText, type PlacedRecord } from './batch.ts';
import { mergeShapes } from './shapes.ts';

/** A session that wanders through more folders is not counted as a session of the further ones. */
const MAX_FOLDERS_PER_SESSION = 500;

export async function mergeHooks(batch: Batch): Promise<void> {
  const hooks: [PlacedRecord, HookRow][] = [];
  for (const placed of batch.placed) {
    const { session, seq, record } = placed;
    const { hook, item } = record;
    if (!hook) continue;
    const row: HookRow = {
      owner: batch.owner,
      session: session.row.sid,
      id: item.name,
      seq,
      stamp: Math.round(item.at * 1000),
      event: columnText(hook.eventName),
      tool: optionalText(hook.toolName),
      call_key: batch.optionalKey(hook.callId),
      cwd_key: hook.cwd === undefined ? null : batch.label(hook.cwd),
      shape: null,
    };
    hooks.push([placed, row]);
    session.row.hook_count++;
    const { cwdKeys } = session.details;
    if (row.cwd_key !== null && !cwdKeys.includes(row.cwd_key) && cwdKeys.length < MAX_FOLDERS_PER_SESSION) {
      cwdKeys.push(row.cwd_key);
      batch.counts.tally('cwd_sessions', '', '', row.cwd_key, 1);
    }
  }
  await mergeShapes(batch, hooks);
  const rows = hooks.map(([, row]) => row);
  for (const row of rows) batch.counts.hook(row, 1);
  await batch.tx.put('hooks', rows);
}
