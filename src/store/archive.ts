import type { Item } from '../model/item.ts';
import { Problem } from '../model/problem.ts';
import type { Sealer } from '../privacy/sealer.ts';
import { copyOf, decodeSeqs, encodeSeqs, type Packed, unpackItems } from './block-format.ts';
import type { Store } from './store.ts';
import { type BlockRow, flag } from './tables.ts';

export interface ItemRef {
  session: number;
  seq: number;
}
export interface NumberedItem {
  seq: number;
  item: Item;
}
type BlockPlace = Pick<BlockRow, 'owner' | 'session' | 'seqs'>;
type Archive = Pick<Store, 'db' | 'sealer'>;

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
    entries: items.filter(({ item }) => item.kind === 'entry').length,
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

const blocksBetween = ({ db }: Archive, session: number, first: number, last: number) =>
  db
    .selectFrom('blocks')
    .select(['id', 'first_seq', 'seqs'])
    .where('session', '=', session)
    .where('last_seq', '>=', first)
    .where('first_seq', '<=', last)
    .execute();

/** Undefined when the block has been repacked since it was listed. */
async function loadBlock({ db, sealer }: Archive, id: number): Promise<NumberedItem[] | undefined> {
  const block = await db
    .selectFrom('blocks')
    .select(['id', 'owner', 'session', 'seqs', 'sealed'])
    .where('id', '=', id)
    .executeTakeFirst();
  return block && openBlock(sealer, block);
}

type Found = Item | Problem;

async function readFromSession(archive: Archive, session: number, seqs: number[]): Promise<Map<number, Found>> {
  const wanted = new Set(seqs);
  const found = new Map<number, Found>();
  const sorted = seqs.toSorted((a, b) => a - b);
  for (const block of await blocksBetween(archive, session, sorted[0] ?? 0, sorted.at(-1) ?? 0)) {
    const inBlock = decodeSeqs(block.seqs).filter((seq) => wanted.has(seq));
    if (inBlock.length === 0) continue;
    try {
      const items = await loadBlock(archive, block.id);
      if (!items) return readFromSession(archive, session, seqs);
      for (const { seq, item } of items) if (wanted.has(seq)) found.set(seq, copyOf(item));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      for (const seq of inBlock) found.set(seq, error);
    }
  }
  return found;
}

/** Opens each block once. An item of a damaged block comes back as its Problem, so that it costs no other item. */
export async function readItems(archive: Archive, refs: readonly ItemRef[]): Promise<(Found | undefined)[]> {
  const sessions = new Map<number, Map<number, Found>>();
  await Promise.all(
    [...Map.groupBy(refs, (ref) => ref.session)].map(async ([session, group]) => {
      const seqs = group.map((ref) => ref.seq);
      sessions.set(session, await readFromSession(archive, session, seqs));
    }),
  );
  return refs.map(({ session, seq }) => sessions.get(session)?.get(seq));
}

/** A session's items from `fromSeq` on, in order of seq, about a block at a time. A damaged block is passed over. */
export async function* streamItems(
  archive: Archive,
  session: number,
  fromSeq = 0,
  onDamage: (problem: Problem) => void = (problem) => {
    throw problem;
  },
): AsyncGenerator<NumberedItem[]> {
  const blocks = await blocksBetween(archive, session, fromSeq, Number.MAX_SAFE_INTEGER);
  blocks.sort((a, b) => a.first_seq - b.first_seq);
  let next = fromSeq;
  let waiting: NumberedItem[] = [];
  for (const [index, block] of blocks.entries()) {
    const items = await loadBlock(archive, block.id).catch((error) => {
      if (!(error instanceof Problem)) throw error;
      onDamage(error);
      return [];
    });
    if (!items) return yield* streamItems(archive, session, next, onDamage);
    // Ranges can overlap, so only what lies before the next block's start is in its final order.
    const limit = blocks[index + 1]?.first_seq ?? Infinity;
    const open = waiting.concat(items.filter(({ seq }) => seq >= next)).sort((a, b) => a.seq - b.seq);
    const ready = open.filter(({ seq }) => seq < limit);
    waiting = open.slice(ready.length);
    const last = ready.at(-1);
    if (!last) continue;
    next = last.seq + 1;
    yield ready;
  }
}
