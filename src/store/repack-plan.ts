import type { NumberedItem } from './sealed-block.ts';
import { callsOfParts, searchableParts } from './searchable-parts.ts';
import type { Store } from './store.ts';
import type { BlockRow, SessionRow } from './tables.ts';

/** Larger blocks compress better, and make the reading of one item slower. */
const BLOCK_BYTES = 256 * 1024;
/** From this size on, the copies of a call's text are kept in one block, whatever lies between them. */
const LARGE_ITEM_BYTES = 16 * 1024;
/** A group is swapped in one transaction, for which a live commit may have to wait. */
const GROUP_BYTES = 12 * BLOCK_BYTES;
const MAX_GROUP_BLOCKS = 1000;
/** Bounds memory, unless a single block is larger. */
const MAX_GROUP_BYTES = 48 * 1024 * 1024;
/** How far apart a hook and the transcript may date the same thing. */
const OVERLAP_MS = 5000;
/** A session that has grown by this share is repacked whole. All its repacking together stays linear in its size. */
const WHOLE_SHARE = 0.25;

type Listed = Pick<BlockRow, 'id' | 'first_at' | 'last_at' | 'raw_bytes' | 'loose'>;
const bytesIn = (blocks: Listed[]) => blocks.reduce((sum, block) => sum + block.raw_bytes, 0);

function worthRepacking(blocks: Listed[]): Listed[] {
  const loose = blocks.filter((block) => block.loose);
  if (loose.length === 0) return [];
  if (bytesIn(loose) >= WHOLE_SHARE * bytesIn(blocks)) return blocks;
  const lastPacked = blocks.findLast((block) => !block.loose);
  const overlaps = (block: Listed) =>
    loose.some((other) => other.first_at - OVERLAP_MS <= block.last_at && block.first_at <= other.last_at + OVERLAP_MS);
  return blocks.filter(
    (block) => block.loose || overlaps(block) || (block === lastPacked && block.raw_bytes < BLOCK_BYTES),
  );
}

/** The ids of a session's blocks that gain by repacking, in groups that are close in time. */
export function groupsToRepack(blocks: Listed[]): number[][] {
  const groups: number[][] = [];
  let [weight, bytes] = [Infinity, 0];
  for (const block of worthRepacking(blocks.toSorted((a, b) => a.first_at - b.first_at || a.id - b.id))) {
    // A large block is mostly one result, and should not end the group before that result's next copy.
    const isFull = weight >= GROUP_BYTES && block.raw_bytes < 2 * BLOCK_BYTES;
    if (
      !groups[0] ||
      isFull ||
      bytes + block.raw_bytes > MAX_GROUP_BYTES ||
      groups.at(-1)?.length === MAX_GROUP_BLOCKS
    ) {
      groups.push([]);
      [weight, bytes] = [0, 0];
    }
    groups.at(-1)?.push(block.id);
    weight += Math.min(block.raw_bytes, BLOCK_BYTES);
    bytes += block.raw_bytes;
  }
  return groups;
}

/** Shares items out into blocks, each in order of seq. */
export async function arrangeItems(
  store: Store,
  { sid, client }: Pick<SessionRow, 'sid' | 'client'>,
  items: NumberedItem[],
): Promise<NumberedItem[][]> {
  const sized = items
    .map((numbered) => ({ numbered, bytes: numbered.item.body.length }))
    .sort((a, b) => a.numbered.item.at - b.numbered.item.at || a.numbered.seq - b.numbered.seq);
  const large = sized.filter(({ bytes }) => bytes >= LARGE_ITEM_BYTES);
  const largestParts = large.flatMap(({ numbered }) =>
    searchableParts(client, numbered)
      .sort((a, b) => b.text.length - a.text.length)
      .slice(0, 1),
  );
  const callOf = await callsOfParts(store, sid, largestParts);
  const callIds = new Map(largestParts.map((part) => [part.seq, callOf(part)?.id]));

  const blocks: NumberedItem[][] = [];
  let open: NumberedItem[] = [];
  let openBytes = 0;
  for (const unit of Map.groupBy(sized, ({ numbered: { seq } }) => callIds.get(seq) ?? seq).values()) {
    const members = unit.map(({ numbered }) => numbered);
    const bytes = unit.reduce((sum, member) => sum + member.bytes, 0);
    // A huge result gets a block of its own, so that reading its small neighbours stays cheap.
    if (bytes >= BLOCK_BYTES && callIds.get(members[0]?.seq ?? -1)) {
      blocks.push(members);
      continue;
    }
    open.push(...members);
    openBytes += bytes;
    if (openBytes < BLOCK_BYTES) continue;
    blocks.push(open);
    [open, openBytes] = [[], 0];
  }
  if (open.length > 0) blocks.push(open);
  return blocks.map((block) => block.sort((a, b) => a.seq - b.seq));
}
