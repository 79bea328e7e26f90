/**
 * Bounds the queue without making each hook list it. Hooks add what they queue to a meter: a file with one byte for
 * each disk block. It never goes down by itself, so the queue is really measured only when the meter reaches the limit.
 */
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import type { Home } from '../home/home.ts';
import { waitingFiles } from './queue.ts';

export const MAX_QUEUE_BYTES = 1024 ** 3;
const BLOCK_BYTES = 4096;
const MAX_BLOCKS = MAX_QUEUE_BYTES / BLOCK_BYTES;
/** The meter's size once the queue has been measured and found full. That is believed for a short while. */
const FOUND_FULL = 2 * MAX_BLOCKS;
const BELIEVED_MS = 10_000;

const blocksFor = (bytes: number) => Math.ceil(bytes / BLOCK_BYTES);

function measure(home: Home): boolean {
  const sizes = waitingFiles(home.queue).map((path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0);
  const blocks = sizes.reduce((sum, size) => sum + blocksFor(size), 0);
  writeFileSync(home.queueMeter, Buffer.alloc(blocks < MAX_BLOCKS ? blocks : FOUND_FULL), { mode: 0o600 });
  return blocks < MAX_BLOCKS;
}

/** Whether the queue may take this much more. */
export function takeQueueRoom(home: Home, bytes: number): boolean {
  try {
    const meter = statSync(home.queueMeter, { throwIfNoEntry: false });
    if (meter?.size === FOUND_FULL && Math.abs(Date.now() - meter.mtimeMs) < BELIEVED_MS) return false;
    if ((!meter || meter.size >= MAX_BLOCKS) && !measure(home)) return false;
    appendFileSync(home.queueMeter, Buffer.alloc(blocksFor(bytes)));
  } catch {
    // A meter that cannot be kept is no reason to drop an event.
  }
  return true;
}
