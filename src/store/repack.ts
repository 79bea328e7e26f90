/**
 * Live events are committed a few at a time, and compress badly. Repacking sorts a quiet session's items by time into
 * large blocks, where the text that a hook and the transcript both hold is stored once. Each group of blocks is swapped
 * in one transaction, and only after the new ones were read back, so a crash or a fault here loses nothing.
 */
import { constants, zstdCompressSync } from 'node:zlib';
import { Problem } from '../model/problem.ts';
import { copyOf, packItems } from './block-format.ts';
import { inBatch } from './commit.ts';
import { arrangeItems, groupsToRepack } from './repack-plan.ts';
import { type NumberedItem, openBlock, sealBlock } from './sealed-block.ts';
import type { Store } from './store.ts';
import type { BlockRow, SessionRow } from './tables.ts';

export type RepackedSession = Pick<SessionRow, 'sid' | 'owner' | 'client'>;

const LONG_BLOCK_BYTES = 1024 * 1024;
const LEVEL = 6;
/** 64 MB, which is as far as two copies of the largest payload can lie apart. */
const WINDOW_LOG = 26;

const compress = (raw: Uint8Array) =>
  raw.length < LONG_BLOCK_BYTES
    ? Bun.zstdCompressSync(raw, { level: LEVEL })
    : zstdCompressSync(raw, {
        pledgedSrcSize: raw.length,
        params: {
          [constants.ZSTD_c_compressionLevel]: LEVEL,
          [constants.ZSTD_c_windowLog]: WINDOW_LOG,
          [constants.ZSTD_c_enableLongDistanceMatching]: 1,
        },
      });

function sealChecked({ sealer }: Store, { sid, owner }: RepackedSession, items: NumberedItem[]): Omit<BlockRow, 'id'> {
  const copies = items.map(({ seq, item }) => ({ seq, item: copyOf(item) }));
  const packed = packItems(
    copies.map(({ item }) => item),
    compress,
  );
  const block = sealBlock(sealer, { owner, session: sid, loose: false }, copies, packed);
  const readBack = openBlock(sealer, { ...block, id: 0 }).map(({ seq, item }) => ({ seq, item: copyOf(item) }));
  if (!Bun.deepEquals(readBack, copies))
    throw new Error('A repacked block differs from its source, and was not saved.');
  return block;
}

async function repackGroup(store: Store, session: RepackedSession, ids: number[], report: (message: string) => void) {
  const sources = await store.db.selectFrom('blocks').selectAll().where('id', 'in', ids).execute();
  const damaged: number[] = [];
  const items = sources.flatMap((block) => {
    try {
      return openBlock(store.sealer, block);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      report(error.message);
      damaged.push(block.id);
      return [];
    }
  });
  const blocks = (await arrangeItems(store, session, items)).map((arranged) => sealChecked(store, session, arranged));
  const looseBytes = sources.reduce((sum, block) => sum + block.loose * block.raw_bytes, 0);

  await inBatch(store, session.owner, async ({ tx }) => {
    // `forget`, `rebuild` or another daemon may have been quicker. Ids are never used again.
    const present = await tx.db.selectFrom('blocks').select('id').where('id', 'in', ids).execute();
    if (present.length < ids.length) return;
    const replaced = ids.filter((id) => !damaged.includes(id));
    if (replaced.length > 0) await tx.db.deleteFrom('blocks').where('id', 'in', replaced).execute();
    if (damaged.length > 0) await tx.db.updateTable('blocks').set({ loose: 0 }).where('id', 'in', damaged).execute();
    await tx.put('blocks', blocks);
    await tx.db
      .updateTable('sessions')
      .set((row) => ({ loose_bytes: row('loose_bytes', '-', looseBytes) }))
      .where('sid', '=', session.sid)
      .execute();
  });
}

/** Yields after each group, so that its caller can put more urgent work first. */
export async function* repackSession(store: Store, session: RepackedSession, report: (message: string) => void) {
  const blocks = await store.db
    .selectFrom('blocks')
    .select(['id', 'first_at', 'last_at', 'raw_bytes', 'loose'])
    .where('session', '=', session.sid)
    .execute();
  for (const ids of groupsToRepack(blocks)) yield await repackGroup(store, session, ids, report);
}

export const looseSessions = (store: Store) =>
  store.db
    .selectFrom('sessions')
    .select(['sid', 'owner', 'client', 'next_seq', 'loose_bytes'])
    .where('loose_bytes', '>', 0)
    .execute();
