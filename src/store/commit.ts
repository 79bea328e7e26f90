/**
 * The one way that records enter the store. In one transaction it refuses what is known or forgotten, numbers the rest,
 * archives it, and derives its rows. Commits of one owner run one after another, also across daemons, so a session's
 * seqs and Chat sequences are commit order and have no holes.
 */

import type { SessionClient } from '../model/client.ts';
import type { Item, SessionRecord } from '../model/item.ts';
import { createTurns, type InTurn } from '../model/turns.ts';
import { copyOf, type Packed, packItems, unpackItems } from './block-format.ts';
import type { Transaction } from './engine.ts';
import { Batch, columnText, type OpenSession, type PlacedRecord } from './merge/batch.ts';
import { mergeBatch } from './merge/merge-batch.ts';
import { createSession } from './merge/sessions.ts';
import { sealBlock } from './sealed-block.ts';
import { type Bookmark, type DamagedLine, saveBookmark } from './sources.ts';
import type { Store } from './store.ts';
import type { BlockRow, Tables } from './tables.ts';
import { forgottenUntil, inheritTombstones } from './tombstones.ts';

/** Below this, an imported block waits for repacking like a live one. */
const MIN_PACKED_BYTES = 64 * 1024;

/** Records of one session, which become one block. */
export interface Parcel {
  sessionId: string;
  client: SessionClient;
  records: SessionRecord[];
  /** The project as far as the sender knows it, which keeps out a new session of a forgotten one. */
  project?: string;
  /** The records' items, packed by a Worker. Their bodies, except those of prompts, may then be left empty. */
  packed?: Packed;
  /** Where in its file this parcel ends. Like `alongside`, it takes effect also when every record is refused. */
  bookmark?: Bookmark;
  /** Runs in the same transaction. */
  alongside?: (tx: Transaction) => Promise<void>;
}

/** On a shared store an owner's writers wait here, where they hold none of the connections that others need. */
const turns = new Map<number, InTurn>();

/** Runs `work` as the only writer of this owner's sessions. */
export function inBatch<Result>(store: Store, owner: number, work: (batch: Batch) => Promise<Result>): Promise<Result> {
  const run = () =>
    store.transact(async (tx) => {
      const { revision } = await tx.db
        .updateTable('users')
        .set((user) => ({ revision: user('revision', '+', 1) }))
        .where('id', '=', owner)
        .returning('revision')
        .executeTakeFirstOrThrow();
      return work(new Batch(tx, store.sealer, owner, revision));
    });
  return store.shared ? turns.getOrInsertComputed(owner, createTurns)(run) : run();
}

const identityOf = ({ sessionId, item }: { sessionId: string; item: Pick<Item, 'kind' | 'name'> }) =>
  item.kind === 'hook' ? item.name : `${item.kind} ${sessionId}\n${columnText(item.name)}`;

/** Returns a test that passes each record once, unless it is stored already or forgotten. */
async function admission(batch: Batch, parcels: Parcel[], sessions: Map<string, OpenSession>) {
  const { tx, owner } = batch;
  const records = parcels.flatMap((parcel) => parcel.records);
  const newcomers = parcels.flatMap(({ sessionId, project, records: [first] }) =>
    project && first && !sessions.has(sessionId)
      ? { sessionId, projectKey: batch.keyOf(project), at: first.item.at }
      : [],
  );
  await inheritTombstones(tx, owner, newcomers);
  const ids = parcels.map((parcel) => parcel.sessionId);
  const refusedUntil = await forgottenUntil(tx, owner, ids);

  const hookIds = records.filter(({ item }) => item.kind === 'hook').map(({ item }) => [owner, item.name]);
  const seen = new Set((await tx.find('hooks', ['owner', 'id'], hookIds)).map((row) => row.id));
  const names = records.flatMap(({ sessionId, item: { kind, name } }) => {
    const sid = sessions.get(sessionId)?.row.sid;
    return kind === 'hook' || kind === 'entry' || sid === undefined ? [] : [[sid, kind, columnText(name)]];
  });
  for (const item of await tx.find('named_items', ['session', 'kind', 'name'], names))
    seen.add(identityOf({ sessionId: batch.session(item.session).row.id, item }));

  return (record: SessionRecord): boolean => {
    if (Math.floor(record.item.at) <= refusedUntil(record.sessionId)) return false;
    return record.item.kind === 'entry' || seen.size < seen.add(identityOf(record)).size;
  };
}

export function withBodies({ records, packed }: Parcel): SessionRecord[] {
  if (!packed) return records;
  const items = unpackItems(packed.bytes);
  return records.map((record, index) => ({ ...record, item: copyOf(items[index] ?? record.item) }));
}

async function archiveParcels(batch: Batch, parcels: Parcel[]): Promise<void> {
  const { tx, owner, sealer } = batch;
  const ids = [...new Set(parcels.map((parcel) => parcel.sessionId))].map((id) => [owner, id]);
  const sessions = new Map((await tx.find('sessions', ['owner', 'id'], ids)).map((row) => [row.id, batch.open(row)]));
  const admits = await admission(batch, parcels, sessions);
  const blocks: Omit<BlockRow, 'id'>[] = [];
  const names: Tables['named_items'][] = [];

  for (const parcel of parcels) {
    const admitted = parcel.records.map(admits);
    const isAdmitted = (_: SessionRecord, index: number) => admitted[index];
    const records = parcel.records.filter(isAdmitted);
    if (records.length === 0) continue;
    const session = sessions.get(parcel.sessionId) ?? (await createSession(batch, parcel.sessionId, parcel.client));
    sessions.set(parcel.sessionId, session);
    const { row } = session;

    const items = records.map((record) => {
      const seq = row.next_seq++;
      const { kind, name } = record.item;
      if (kind === 'file' || kind === 'note')
        names.push({ owner, session: row.sid, kind, name: columnText(name), seq });
      batch.placed.push({ session, seq, record });
      return { seq, item: record.item };
    });
    const packed =
      (records.length === admitted.length && parcel.packed) ||
      packItems(
        withBodies(parcel)
          .filter(isAdmitted)
          .map(({ item }) => item),
      );
    // Hooks repeat the text of a transcript, so a session that has any gains by repacking the two together.
    const isFinal =
      packed === parcel.packed && row.hook_count === 0 && (packed.rawBytes >= MIN_PACKED_BYTES || !row.last_at);
    if (!isFinal) row.loose_bytes += packed.rawBytes;
    blocks.push(sealBlock(sealer, { owner, session: row.sid, loose: !isFinal }, items, packed));
  }
  await tx.put('blocks', blocks);
  await tx.put('named_items', names);
}

/** A feature derives its own rows from a batch's placed records, in the same transaction, by a module with this. */
interface Deriver {
  derive(batch: Batch): Promise<void>;
}

export interface Committed {
  /** The records that were new. The bodies of imported entries may be empty. */
  placed: PlacedRecord[];
  /** Every session that changed, as it is now. */
  sessions: OpenSession[];
  /** The damaged lines in the bookmarks that were not known before. */
  freshDamage: DamagedLine[];
}

/** `derivers` are the URLs of modules, since a commit may run in a Worker. */
export async function commit(store: Store, owner: number, parcels: Parcel[], derivers: string[]): Promise<Committed> {
  const modules: Deriver[] = await Promise.all(derivers.map((url) => import(url)));
  return inBatch(store, owner, async (batch) => {
    await archiveParcels(batch, parcels);
    if (batch.placed.length > 0) await mergeBatch(batch);
    for (const { derive } of modules) await derive(batch);
    const freshDamage: DamagedLine[] = [];
    for (const { bookmark, alongside } of parcels) {
      if (bookmark) freshDamage.push(...(await saveBookmark(store, batch.tx, owner, bookmark)));
      await alongside?.(batch.tx);
    }
    return { placed: batch.placed, sessions: [...batch.sessions.values()], freshDamage };
  });
}
