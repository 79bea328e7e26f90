import type { Item } from '../model/item.ts';
import { Problem } from '../model/problem.ts';
import type { Sealer } from '../privacy/sealer.ts';
import { decodeSeqs, encodeSeqs, type Packed, unpackItems } from './block-format.ts';
import { type BlockRow, flag } from './tables.ts';

export interface NumberedItem {
  seq: number;
  item: Item;
}
type BlockPlace = Pick<BlockRow, 'owner' | 'session' | 'seqs'>;

const placeOf = ({ owner, session, seqs }: BlockPlace) => `block ${owner} ${session} ${seqs}`;

/** `items` are those in `packed`, in order of seq. Their bodies are not read. */
export function sealBlock(
  sealer: Sealer,
  { owner, session, loose }: { owner: number; session: number; loose: boolean },
  items: NumberedItem[],
  packed: Packed,
): Omit<BlockRow, 'id'> {
  const seqs = encodeSeqs(items.map(({ seq }) => seq));
  return {
    owner,
    session,
    first_seq: items[0]?.seq ?? 0,
    last_seq: items.at(-1)?.seq ?? 0,
    seqs,
    first_at: Math.floor(items.reduce((first, { item }) => Math.min(first, item.at), Infinity)),
    last_at: Math.floor(items.reduce((last, { item }) => Math.max(last, item.at), 0)),
    first_entry: items.find(({ item }) => item.kind === 'entry')?.seq ?? null,
    raw_bytes: packed.rawBytes,
    loose: flag(loose),
    sealed: sealer.seal(placeOf({ owner, session, seqs }), packed.bytes),
  };
}

export function openBlock(sealer: Sealer, block: BlockPlace & Pick<BlockRow, 'id' | 'sealed'>): NumberedItem[] {
  try {
    const seqs = decodeSeqs(block.seqs);
    return unpackItems(sealer.open(placeOf(block), block.sealed)).map((item, index) => ({
      seq: seqs[index] ?? -1,
      item,
    }));
  } catch (cause) {
    throw new Problem('unavailable', `Block ${block.id} of the archive is damaged. Run \`hookline doctor\`.`, {
      cause,
    });
  }
}
