/**
 * How records wait on disk, in the hooks' queue and in the daemon's journal: frames of a 4-byte length and a sealed
 * body. They are sealed under the master key, since a hook cannot open the store for its data key.
 */
import type { SessionRecord } from '../model/item.ts';
import type { Sealer } from '../privacy/sealer.ts';

export type WaitingItem = Pick<SessionRecord, 'sessionId' | 'client' | 'item'>;

const PLACE = 'waiting records';
const LENGTH_BYTES = 4;

export function sealFrame(sealer: Sealer, records: WaitingItem[]): Buffer {
  const sealed = sealer.sealJson(
    PLACE,
    records.map(({ sessionId, client, item }) => ({ sessionId, client, item })),
  );
  const length = Buffer.allocUnsafe(LENGTH_BYTES);
  length.writeUInt32BE(sealed.length);
  return Buffer.concat([length, sealed]);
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
      for (const item of sealer.openJson<WaitingItem[]>(PLACE, bytes.subarray(offset + LENGTH_BYTES, end)))
        items.push(item);
    } catch {
      isDamaged = true;
    }
    offset = end;
  }
  return { items, isDamaged, isTorn: offset < bytes.length };
}
