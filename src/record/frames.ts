/**
 * How records wait on disk, in the hooks' queue and in the daemon's journal: frames of a 4-byte length and a sealed
 * body, which is a line that names each item's session and then the items as a block, not compressed. They are sealed under the master
 * key, since a hook cannot open the store for its data key.
 */

import type { Item, SessionRecord } from '../model/item.ts';
import type { Sealer } from '../privacy/sealer.ts';
import { copyOf, itemsIn, joinItems } from '../store/block-format.ts';

export type WaitingItem = Pick<SessionRecord, 'sessionId' | 'client' | 'item'>;

const PLACE = 'waiting records';
const LENGTH_BYTES = 4;

export function sealFrame(sealer: Sealer, records: WaitingItem[]): Buffer {
  const sessions = `${JSON.stringify(records.map(({ sessionId, client }) => ({ sessionId, client })))}\n`;
  const items = records.map(({ item }) => item);
  const sealed = sealer.seal(PLACE, joinItems(items, sessions).bytes);
  const length = Buffer.allocUnsafe(LENGTH_BYTES);
  length.writeUInt32BE(sealed.length);
  return Buffer.concat([length, sealed]);
}

function waitingIn(frame: Buffer): WaitingItem[] {
  const packedStart = frame.indexOf('\n') + 1;
  const sessions: Omit<WaitingItem, 'item'>[] = JSON.parse(frame.toString('utf8', 0, packedStart));
  const items = itemsIn(frame.subarray(packedStart));
  return sessions.map((session, index) => ({ ...session, item: copyOf(items[index] as Item) }));
}

/** `isTorn`: the file ends inside a frame, as after a crash in a write. `isDamaged`: a whole frame did not open. */
export function openFrames(sealer: Sealer, bytes: Buffer) {
  const items: WaitingItem[] = [];
  let isDamaged = false;
  let offset = 0;
  while (offset + LENGTH_BYTES <= bytes.length) {
    const end = offset + LENGTH_BYTES + bytes.readUInt32BE(offset);
    if (end > bytes.length) break;
    try {
      for (const item of waitingIn(sealer.open(PLACE, bytes.subarray(offset + LENGTH_BYTES, end)))) items.push(item);
    } catch {
      isDamaged = true;
    }
    offset = end;
  }
  return { items, isDamaged, isTorn: offset < bytes.length };
}
