/**
 * Derives one session again from its archive, in the caller's one transaction: readers see it as it was or as it will
 * be, and a crash leaves it as it was. A damaged block throws, since its rows could not be made again.
 */
import type { Item } from '../model/item.ts';
import type { Redactor } from '../privacy/redactor.ts';
import { collectAfter } from '../record/collect-after.ts';
import { replay } from '../record/transcripts/replay.ts';
import { copyOf, packItems } from '../store/block-format.ts';
import { Batch, type OpenSession, type PlacedRecord } from '../store/merge/batch.ts';
import { mergeBatch } from '../store/merge/merge-batch.ts';
import { blankSession, saveSessions } from '../store/merge/sessions.ts';
import { openBlock, sealBlock } from '../store/sealed-block.ts';
import { redactCursors } from '../store/sources.ts';
import type { MessageRow, SessionRow } from '../store/tables.ts';
import { recount, underive } from './underive.ts';

function redacted(item: Item, redact: Redactor): Item {
  const body = item.kind === 'file' ? redact.text(item.body) : redact.json(item.body);
  const meta = item.meta?.project ? { ...item.meta, project: redact.text(item.meta.project) } : item.meta;
  return body === item.body && meta?.project === item.meta?.project ? item : { ...item, body, meta };
}

/** Returns how many items changed. */
async function redactBlocks({ tx, sealer, owner }: Batch, row: SessionRow, redact: Redactor): Promise<number> {
  let changed = 0;
  for (const { id } of await tx.db.selectFrom('blocks').select('id').where('session', '=', row.sid).execute()) {
    const block = await tx.db.selectFrom('blocks').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
    const before = changed;
    const items = openBlock(sealer, block).map(({ seq, item: packed }) => {
      const stored = copyOf(packed);
      const item = redacted(stored, redact);
      if (item !== stored) changed++;
      return { seq, item };
    });
    collectAfter(block.raw_bytes);
    if (changed === before) continue;
    const packed = packItems(items.map(({ item }) => item));
    // Under a new id, so that a repacker that has read the old block does not put its text back.
    await tx.db.deleteFrom('blocks').where('id', '=', id).execute();
    await tx.put('blocks', [sealBlock(sealer, { owner, session: row.sid, loose: true }, items, packed)]);
    row.loose_bytes += packed.rawBytes - block.loose * block.raw_bytes;
  }
  return changed;
}

/** Hooks and each transcript stream came in commits of their own, and are merged apart again. */
function* bySource<Placed extends Pick<PlacedRecord, 'record'>>(records: Placed[]): Generator<Placed[]> {
  const sources = records.map(({ record: { item } }) => (item.kind === 'entry' ? item.name : ''));
  for (let start = 0, end = 1; end <= records.length; end++) {
    if (sources[end] === sources[start]) continue;
    yield records.slice(start, end);
    start = end;
  }
}

/** Readers hold Chat sequences as cursors. A line that was there keeps its own, and a new one goes at the end. */
async function keepSequences({ tx }: Batch, { row }: OpenSession, before: MessageRow[], count: number): Promise<void> {
  const inOrder = (lines: MessageRow[]) => lines.toSorted((a, b) => a.sequence - b.sequence);
  const identityOf = ({ role, call_key, seq }: MessageRow) => `${role} ${call_key} ${seq}`;
  const known = Map.groupBy(inOrder(before), identityOf);
  const lines = inOrder(await tx.find('messages', ['session'], [[row.sid]]));
  row.message_count = count;
  const numbered = lines.map((line) => ({
    ...line,
    sequence: known.get(identityOf(line))?.shift()?.sequence ?? ++row.message_count,
  }));
  if (numbered.every(({ sequence }, index) => sequence === lines[index]?.sequence)) return;
  await tx.db.deleteFrom('messages').where('session', '=', row.sid).execute();
  await tx.put('messages', numbered);
}

/** `first` must be a new batch. Returns how many items were redacted further. */
export async function rebuildSession(first: Batch, sid: number, redact: Redactor): Promise<number> {
  const { tx, sealer, owner, revision } = first;
  const [old] = await tx.find('sessions', ['sid'], [[sid]]);
  if (!old) return 0;
  const changed = await redactBlocks(first, old, redact);
  await redactCursors(sealer, tx, owner, old.id, redact.json);
  const lines = await tx.find('messages', ['session'], [[sid]]);
  const responseKeys = await underive(first, first.open(old));
  await first.counts.save(tx);

  // `last_at` decides which of two sessions continues the other, so it must not pass through earlier values.
  const { id, client, next_seq, loose_bytes, last_at } = old;
  const row = { ...old, ...blankSession(owner, id, client), next_seq, loose_bytes, last_at };
  const session: OpenSession = { row, details: { cwdKeys: [] } };
  function nextBatch(): Batch {
    const batch = new Batch(tx, sealer, owner, revision);
    batch.sessions.set(sid, session);
    return batch;
  }
  for await (const records of replay({ db: tx.db, sealer }, row)) {
    for (const part of bySource(records)) {
      const batch = nextBatch();
      for (const { seq, record } of part) batch.placed.push({ session, seq, record });
      await mergeBatch(batch);
    }
    collectAfter(records.reduce((sum, { record }) => sum + record.item.body.length, 0));
  }

  const last = nextBatch();
  await recount(last, responseKeys);
  await keepSequences(last, session, lines, old.message_count);
  await last.counts.save(tx);
  await saveSessions(last);
  await tx.put('unwiped', [{ owner, session: sid }]);
  return changed;
}
