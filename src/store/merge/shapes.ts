/**
 * Notes which shapes of payload each client version sends. A shape's row holds hashes and times only: its field names
 * and its example are read from one of its hooks in the archive, so they are sealed, and go when their session does.
 */
import type { HookRow, ShapeRow } from '../tables.ts';
import { type Batch, columnText, type PlacedRecord } from './batch.ts';

/** A client sends about fifty. Payloads with ever new keys must not grow the table without end. */
export const MAX_SHAPES_PER_VERSION = 1000;
/** The key that hooks past the limit are counted under. */
export const OVERFLOW_SHAPE = 0;

async function roomFor({ tx, owner }: Batch, { client, version }: ShapeRow): Promise<number> {
  const { count } = await tx.db
    .selectFrom('shapes')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('owner', '=', owner)
    .where('client', '=', client)
    .where('version', '=', version)
    .executeTakeFirstOrThrow();
  return MAX_SHAPES_PER_VERSION - count;
}

/** Sets `shape` on each hook's row. */
export async function mergeShapes(batch: Batch, hooks: [PlacedRecord, HookRow][]): Promise<void> {
  const { owner, tx } = batch;
  const shapes = new Map<string, ShapeRow>();
  for (const [{ session, record }, hook] of hooks) {
    const { client, item } = record;
    const shape = record.hook?.shape;
    if (shape === undefined || item.meta?.isPartial || client === 'bridge') continue;
    const version = item.meta?.version ?? session.details.version?.[1] ?? '';
    const { event, stamp } = hook;
    const row = shapes.getOrInsertComputed(`${client}\n${version}\n${event}\n${shape}`, (text) => {
      const place = { client, version: columnText(version), event };
      return { owner, key: batch.sealer.fingerprint(text), form: 0, ...place, first_stamp: stamp, last_stamp: stamp };
    });
    row.first_stamp = Math.min(row.first_stamp, stamp);
    row.last_stamp = Math.max(row.last_stamp, stamp);
    hook.shape = row.key;
  }

  const keys = [...shapes.values()].map(({ key }) => [owner, key]);
  const stored = new Map((await tx.find('shapes', ['owner', 'key'], keys)).map((row) => [row.key, row]));
  const room = new Map<string, number>();
  const kept = new Map<number, ShapeRow>();
  for (const [text, row] of shapes) {
    const old = stored.get(row.key);
    if (old) {
      row.first_stamp = Math.min(row.first_stamp, old.first_stamp);
      row.last_stamp = Math.max(row.last_stamp, old.last_stamp);
    } else {
      const source = `${row.client}\n${row.version}`;
      const left = room.get(source) ?? (await roomFor(batch, row));
      room.set(source, left - 1);
      if (left <= 0) continue;
    }
    row.form = old?.form ?? batch.sealer.fingerprint(text.replace(/\n.*/, ''));
    kept.set(row.key, row);
  }
  for (const [, hook] of hooks) if (hook.shape !== null && !kept.has(hook.shape)) hook.shape = OVERFLOW_SHAPE;
  await tx.put('shapes', [...kept.values()], ['owner', 'key']);
}
