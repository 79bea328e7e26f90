// Reads a session's items. Repacking may replace blocks between two queries; a reader then lists them again.
import { LRUCache } from 'lru-cache';
import type { Item } from '../model/item.ts';
import { Problem } from '../model/problem.ts';
import { copyOf, decodeRuns } from './block-format.ts';
import { type NumberedItem, openBlock } from './sealed-block.ts';
import type { Store } from './store.ts';

export interface ItemRef {
  session: number;
  seq: number;
}
type Archive = Pick<Store, 'db' | 'sealer'>;

const LOAD_BYTES = 256 * 1024;
const MAX_BLOCKS_PER_LOAD = 200;
const MAX_LISTED_RUNS = 20_000;
const MAX_OPEN_BYTES = 16 * 1024 * 1024;

type Opened = NumberedItem[] | Problem;

/** What was read for one answer. Its fields often want different items of the same blocks. */
export type OpenBlocks = {
  byId: LRUCache<number, Opened>;
  /** By session, as last listed. The blocks of a long session overlap, so a few items can mean a long list. */
  runs: LRUCache<number, Run[]>;
};
export const noOpenBlocks = (): OpenBlocks => ({
  byId: new LRUCache({ maxSize: MAX_OPEN_BYTES }),
  runs: new LRUCache({ maxSize: MAX_LISTED_RUNS, sizeCalculation: (runs) => runs.length + 1 }),
});

/** Consecutive items of one block. */
interface Run {
  first: number;
  last: number;
  /** The place of `first` in its block. */
  index: number;
  block: { id: number; raw_bytes: number };
}

/** All runs of each block that may hold an item in this range, in order. */
async function runsBetween({ db }: Archive, session: number, from: number, to: number): Promise<Run[]> {
  const blocks = await db
    .selectFrom('blocks')
    .select(['id', 'seqs', 'raw_bytes'])
    .where('session', '=', session)
    .where('last_seq', '>=', from)
    .where('first_seq', '<=', to)
    .execute();
  const runs: Run[] = [];
  for (const block of blocks) {
    let index = 0;
    for (const [first, last] of decodeRuns(block.seqs)) {
      runs.push({ first, last, index, block });
      index += last - first + 1;
    }
  }
  return runs.sort((a, b) => a.first - b.first);
}

/** A live session has a block for every commit, and a query for each would cost more than opening it. */
function* inLoads(runs: Run[]): Generator<Run[]> {
  let [start, bytes] = [0, 0];
  for (const [index, { block }] of runs.entries()) {
    bytes += block.raw_bytes;
    if (index < runs.length - 1 && bytes < LOAD_BYTES && index - start < MAX_BLOCKS_PER_LOAD) continue;
    yield runs.slice(start, index + 1);
    [start, bytes] = [index + 1, 0];
  }
}

function openOrReport(...block: Parameters<typeof openBlock>): Opened {
  try {
    return openBlock(...block);
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
}

/** The block of each run; undefined when one of them is gone. */
async function load({ db, sealer }: Archive, runs: Run[], { byId: open }: OpenBlocks): Promise<Opened[] | undefined> {
  const blocks = new Map(runs.map(({ block }) => [block.id, open.get(block.id)]));
  const missing = [...blocks.keys()].filter((id) => !blocks.get(id));
  const query = db.selectFrom('blocks').select(['id', 'owner', 'session', 'seqs', 'raw_bytes', 'sealed']);
  const rows = missing.length > 0 ? await query.where('id', 'in', missing).execute() : [];
  if (rows.length < missing.length) return;
  for (const row of rows) {
    const opened = open.get(row.id) ?? openOrReport(sealer, row);
    open.set(row.id, opened, { size: row.raw_bytes + 1 });
    blocks.set(row.id, opened);
  }
  return runs.map(({ block }) => blocks.get(block.id) ?? []);
}

type Found = Item | Problem;

export interface Reading {
  blocks?: OpenBlocks;
  /** Items from outside these times are passed over without being decoded. */
  times?: { oldest: number; newest: number };
  /** Hears the size of each item that is read, and may throw to end the reading. */
  onItem?(characters: number): void;
}

/** Shares out `seqs`, which are in order, among the runs that hold them. */
function seqsByRun(runs: Run[], seqs: number[]): Map<Run, number[]> {
  const wanted = new Map<Run, number[]>();
  let next = 0;
  for (const run of runs) {
    if (next === seqs.length) break;
    for (let seq = seqs[next]; seq !== undefined && seq <= run.last; seq = seqs[++next]) {
      if (seq >= run.first) wanted.getOrInsert(run, []).push(seq);
    }
  }
  return wanted;
}

async function locate(archive: Archive, session: number, seqs: number[], open: OpenBlocks) {
  const sorted = [...new Set(seqs)].sort((a, b) => a - b);
  const known = seqsByRun(open.runs.get(session) ?? [], sorted);
  if ([...known.values()].flat().length === sorted.length) return known;
  const runs = await runsBetween(archive, session, sorted[0] ?? 0, sorted.at(-1) ?? 0);
  open.runs.set(session, runs);
  return seqsByRun(runs, sorted);
}

async function readFromSession(
  archive: Archive,
  session: number,
  seqs: number[],
  reading: Reading & { blocks: OpenBlocks },
): Promise<Map<number, Found>> {
  const { blocks: open, times, onItem } = reading;
  const wanted = await locate(archive, session, seqs, open);
  const found = new Map<number, Found>();
  for (const runs of inLoads([...wanted.keys()])) {
    const blocks = await load(archive, runs, open);
    if (!blocks) {
      open.runs.delete(session);
      return readFromSession(archive, session, seqs, reading);
    }
    for (const [place, run] of runs.entries()) {
      const block = blocks[place] ?? [];
      for (const seq of wanted.get(run) ?? []) {
        const item = block instanceof Problem ? block : block[run.index + seq - run.first]?.item;
        if (!item || (times && 'at' in item && (item.at < times.oldest || item.at > times.newest))) continue;
        const copy = item instanceof Problem ? item : copyOf(item);
        if ('body' in copy) onItem?.(copy.body.length);
        found.set(seq, copy);
      }
    }
  }
  return found;
}

/** An item of a damaged block comes back as its Problem, so that it costs no other item. */
export async function readItems(
  archive: Archive,
  refs: readonly ItemRef[],
  { blocks = noOpenBlocks(), ...reading }: Reading = {},
): Promise<(Found | undefined)[]> {
  const sessions = new Map<number, Map<number, Found>>();
  await Promise.all(
    [...Map.groupBy(refs, (ref) => ref.session)].map(async ([session, group]) => {
      const seqs = group.map((ref) => ref.seq);
      sessions.set(session, await readFromSession(archive, session, seqs, { ...reading, blocks }));
    }),
  );
  return refs.map(({ session, seq }) => sessions.get(session)?.get(seq));
}

/** A session's items from `fromSeq` on, in order of seq and in bounded memory. `onDamage` hears of a damaged block once. */
export async function* streamItems(
  archive: Archive,
  session: number,
  fromSeq = 0,
  onDamage: (problem: Problem) => void = (problem) => {
    throw problem;
  },
): AsyncGenerator<NumberedItem[]> {
  const all = (await runsBetween(archive, session, fromSeq, Number.MAX_SAFE_INTEGER)).filter(
    ({ last }) => last >= fromSeq,
  );
  const lastRuns = new Map(all.map((run) => [run.block.id, run]));
  const open = noOpenBlocks();
  for (const runs of inLoads(all)) {
    const blocks = await load(archive, runs, open);
    if (!blocks) return yield* streamItems(archive, session, Math.max(fromSeq, runs[0]?.first ?? 0), onDamage);
    const items = runs.flatMap((run, place) => {
      const block = blocks[place] ?? [];
      const isLast = lastRuns.get(run.block.id) === run;
      if (isLast) open.byId.delete(run.block.id);
      if (!(block instanceof Problem))
        return block.slice(run.index + Math.max(0, fromSeq - run.first), run.index + run.last - run.first + 1);
      if (isLast) onDamage(block);
      return [];
    });
    if (items.length > 0) yield items;
  }
}
