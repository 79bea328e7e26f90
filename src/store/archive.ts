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

const LOAD_BYTES = 256 * 1024;
const MAX_BLOCKS_PER_LOAD = 200;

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
    .select(['id', 'first_seq', 'seqs', 'raw_bytes'])
    .where('session', '=', session)
    .where('last_seq', '>=', first)
    .where('first_seq', '<=', last)
    .execute();
type ListedBlock = Awaited<ReturnType<typeof blocksBetween>>[number];

/** A live session has a block for every commit, and a query for each would cost more than opening it. */
function* inLoads(blocks: ListedBlock[]): Generator<{ load: ListedBlock[]; following?: ListedBlock }> {
  let [start, bytes] = [0, 0];
  for (const [index, block] of blocks.entries()) {
    bytes += block.raw_bytes;
    const following = blocks[index + 1];
    if (following && bytes < LOAD_BYTES && index - start < MAX_BLOCKS_PER_LOAD) continue;
    yield { load: blocks.slice(start, index + 1), following };
    [start, bytes] = [index + 1, 0];
  }
}

/** Undefined when one of the blocks has been repacked since it was listed. */
async function loadBlocks(
  { db, sealer }: Archive,
  listed: ListedBlock[],
  onDamage: (problem: Problem, block: BlockPlace) => void,
): Promise<NumberedItem[] | undefined> {
  const blocks = await db
    .selectFrom('blocks')
    .select(['id', 'owner', 'session', 'seqs', 'sealed'])
    .where(
      'id',
      'in',
      listed.map(({ id }) => id),
    )
    .execute();
  if (blocks.length < listed.length) return;
  return blocks.flatMap((block) => {
    try {
      return openBlock(sealer, block);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      onDamage(error, block);
      return [];
    }
  });
}

type Found = Item | Problem;

async function readFromSession(archive: Archive, session: number, seqs: number[]): Promise<Map<number, Found>> {
  const wanted = new Set(seqs);
  const found = new Map<number, Found>();
  const sorted = seqs.toSorted((a, b) => a - b);
  const listed = await blocksBetween(archive, session, sorted[0] ?? 0, sorted.at(-1) ?? 0);
  for (const { load } of inLoads(listed.filter((block) => decodeSeqs(block.seqs).some((seq) => wanted.has(seq))))) {
    const items = await loadBlocks(archive, load, (problem, block) => {
      for (const seq of decodeSeqs(block.seqs)) found.set(seq, problem);
    });
    if (!items) return readFromSession(archive, session, seqs);
    for (const { seq, item } of items) if (wanted.has(seq)) found.set(seq, copyOf(item));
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
  for (const { load, following } of inLoads(blocks)) {
    const items = await loadBlocks(archive, load, (problem) => onDamage(problem));
    if (!items) return yield* streamItems(archive, session, next, onDamage);
    // Ranges can overlap, so only what lies before the next block's start is in its final order.
    const limit = following?.first_seq ?? Infinity;
    const open = waiting.concat(items.filter(({ seq }) => seq >= next)).sort((a, b) => a.seq - b.seq);
    const ready = open.filter(({ seq }) => seq < limit);
    waiting = open.slice(ready.length);
    const last = ready.at(-1);
    if (!last) continue;
    next = last.seq + 1;
    yield ready;
  }
}
