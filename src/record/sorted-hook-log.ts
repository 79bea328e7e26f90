import { closeSync, openSync, readSync, statSync } from 'node:fs';
import type { ClientName } from '../model/client.ts';
import { messageOf } from '../model/problem.ts';
import { type BadLine, type LoggedHook, parseLogLine, readHookLog } from './hook-log.ts';
import { parsePayload } from './normaliser.ts';

/** A batch is small, since the thread that answers hooks stores it. */
export const MAX_IMPORTED_HOOKS = 100;
const MAX_BATCH_BYTES = 256 * 1024;

export interface ImportedHook {
  /** The same whenever this log, or a longer one that starts with it, is read. */
  key: string;
  at: number;
  client: ClientName;
  version?: string;
  payload: string;
}

interface Entry {
  offset: number;
  /** Where the next line starts. */
  end: number;
  at?: number;
}

/** A record's `hook_arg` stands in where the payload does not name its event. */
const textOf = ({ payload, event }: LoggedHook) => JSON.stringify({ ...payload, hook_event_name: event });

function checked(hook: LoggedHook | BadLine): LoggedHook | BadLine {
  try {
    if (!('problem' in hook)) parsePayload(textOf(hook));
    return hook;
  } catch (error) {
    return { line: hook.line, problem: `cannot be stored. ${messageOf(error).replace(/\.$/, '')}` };
  }
}

/** Payloads without a time keep their order, a millisecond apart, and end at the next time that is known. */
async function sortedEntries(path: string, onBadLine: (bad: BadLine) => void) {
  const entries: Entry[] = [];
  let open: Entry | undefined;
  for await (const chunk of readHookLog(path)) {
    for (const hook of chunk.map(checked)) {
      if (open) open.end = hook.line.offset;
      open = 'problem' in hook ? undefined : { offset: hook.line.offset, end: hook.line.offset, at: hook.at };
      if (open) entries.push(open);
      else if ('problem' in hook) onBadLine(hook);
    }
  }
  const { size, mtimeMs } = statSync(path);
  if (open) open.end = size;
  let next = Math.floor(Math.min(mtimeMs, Date.now()));
  const timed = entries.toReversed().map((entry) => {
    next = entry.at ?? next - 1;
    return { ...entry, at: next };
  });
  return timed.reverse().sort((a, b) => a.at - b.at);
}

/** A log's events in order of time. Only their positions are held in memory. */
export async function* sortedHookLog(path: string, onBadLine: (bad: BadLine) => void): AsyncGenerator<ImportedHook[]> {
  const entries = await sortedEntries(path, onBadLine);
  const repeats = new Map<string, number>();
  const descriptor = openSync(path, 'r');
  let [batch, bytes]: [ImportedHook[], number] = [[], 0];
  try {
    for (const { offset, end, at } of entries) {
      const buffer = Buffer.alloc(end - offset);
      readSync(descriptor, buffer, 0, buffer.length, offset);
      const [text = ''] = buffer.toString().trim().split('\n', 1);
      const hook = parseLogLine({ text, offset, number: 0, isOpen: false });
      if ('problem' in hook) continue;
      const payload = textOf(hook);
      const digest = Bun.SHA256.hash(`${hook.at} ${payload}`, 'base64').slice(0, 22);
      repeats.set(digest, (repeats.get(digest) ?? 0) + 1);
      if (batch.length === MAX_IMPORTED_HOOKS || (batch.length > 0 && bytes + payload.length > MAX_BATCH_BYTES)) {
        yield batch;
        [batch, bytes] = [[], 0];
      }
      batch.push({ key: `${digest} ${repeats.get(digest)}`, at, client: hook.client, version: hook.version, payload });
      bytes += payload.length;
    }
    if (batch.length > 0) yield batch;
  } finally {
    closeSync(descriptor);
  }
}
