// How far each transcript stream has been read, and what was wrong with it.
import type { ReaderState, Stream } from '../model/transcript.ts';
import type { Row, Transaction } from './engine.ts';
import type { Store } from './store.ts';
import { type Flag, flag } from './tables.ts';
import { forgottenUntil } from './tombstones.ts';
import { unlessDamaged } from './unless-damaged.ts';

interface InStream {
  owner: number;
  session_id: string;
  stream: string;
}

declare module './tables.ts' {
  interface Tables {
    /** `sealed` is a Cursor. */
    sources: InStream & { step: number; damaged: number; sealed: Uint8Array };
    /** `sealed` is a DamagedLine. */
    damaged_lines: InStream & { line: number; told: Flag; sealed: Uint8Array };
    /** Fingerprints of a path, and of the size and time that it had when it was read to its end. */
    read_files: { owner: number; key: number; version: number };
  }
}

export interface Cursor {
  /** Goes up by one with each save, so that a lost parcel cannot be passed over. */
  step: number;
  /**
   * The last line that was read, counted from the stream's first. A file that has the same line in the same place
   * continues the stream, wherever it lies.
   */
  last?: { offset: number; number: number; hash: string };
  /** The file as it was then. One that has the same size at another time was rewritten. */
  file?: { size: number; modifiedAt: number };
  /** The time of the last entry. */
  at: number;
  state: ReaderState;
  damaged: number;
}

export interface DamagedLine {
  file: string;
  line: number;
  reason: string;
}

/** How far a file has been read. */
export interface Bookmark {
  source?: { stream: Stream; cursor: Cursor; damage: DamagedLine[] };
  /** Given at the file's end. */
  finished?: { path: string; version: string };
}

const keyOf = (owner: number, { sessionId, name }: Stream): InStream => ({
  owner,
  session_id: sessionId,
  stream: name,
});
const placeOf = (what: string, { owner, session_id, stream }: InStream) => `${what} ${owner} ${session_id} ${stream}`;
const KEY = ['owner', 'session_id', 'stream'] as const;

/** In place of a damaged one, the stream is read from its start, and the archive tells which lines are new. */
const openCursor = (sealer: Store['sealer'], row: Omit<Row<'sources'>, 'damaged'>): Cursor =>
  unlessDamaged(() => sealer.openJson<Cursor>(placeOf('source', row), row.sealed)) ?? {
    step: row.step,
    at: Date.now(),
    state: {},
    damaged: 0,
  };

export async function loadCursor({ db, sealer }: Store, owner: number, stream: Stream): Promise<Cursor | undefined> {
  const key = keyOf(owner, stream);
  const row = await db
    .selectFrom('sources')
    .select(['step', 'sealed'])
    .where((is) => is.and(key))
    .executeTakeFirst();
  return row && openCursor(sealer, { ...key, ...row });
}

async function saveCursor({ sealer }: Store, tx: Transaction, owner: number, stream: Stream, cursor: Cursor) {
  const key = keyOf(owner, stream);
  const [saved] = await tx.find('sources', [...KEY], [Object.values(key)]);
  if ((saved?.step ?? 0) !== cursor.step - 1) throw new Error('its saved position changed while it was being read');
  const sealed = sealer.sealJson(placeOf('source', key), cursor);
  await tx.put('sources', [{ ...key, step: cursor.step, damaged: cursor.damaged, sealed }], [...KEY]);
}

/** A reader's state can hold a title or a folder. */
export async function redactCursors(
  sealer: Store['sealer'],
  tx: Transaction,
  owner: number,
  sessionId: string,
  redactJson: (json: string) => string,
): Promise<void> {
  const rows = (await tx.find('sources', ['owner', 'session_id'], [[owner, sessionId]])).map((row) => {
    const cursor = openCursor(sealer, row);
    const state = JSON.parse(redactJson(JSON.stringify(cursor.state)));
    return { ...row, sealed: sealer.sealJson(placeOf('source', row), { ...cursor, state }) };
  });
  await tx.put('sources', rows, [...KEY]);
}

/** Returns those that were not known before. */
async function saveDamage({ sealer }: Store, tx: Transaction, owner: number, stream: Stream, lines: DamagedLine[]) {
  if (lines.length === 0) return [];
  const key = keyOf(owner, stream);
  const known = new Set((await tx.find('damaged_lines', [...KEY], [Object.values(key)])).map((row) => row.line));
  const fresh = lines.filter(({ line }) => !known.has(line));
  const rows = fresh.map((each) => ({
    ...key,
    line: each.line,
    told: flag(false),
    sealed: sealer.sealJson(placeOf('damage', key), each),
  }));
  await tx.put('damaged_lines', rows);
  return fresh;
}

function openDamage({ sealer }: Store, row: Row<'damaged_lines'>): DamagedLine[] {
  return unlessDamaged(() => [sealer.openJson<DamagedLine>(placeOf('damage', row), row.sealed)]) ?? [];
}

export async function listDamage(store: Store, owner: number, limit: number): Promise<DamagedLine[]> {
  const owned = store.db.selectFrom('damaged_lines').selectAll().where('owner', '=', owner);
  const rows = await owned.orderBy('session_id').orderBy('stream').orderBy('line').limit(limit).execute();
  return rows.flatMap((row) => openDamage(store, row));
}

/** Those that no person has been told of yet, whichever reading found them. Each is returned once. */
export async function takeUntoldDamage(store: Store, owner: number): Promise<DamagedLine[]> {
  const rows = await store.transact(({ db }) =>
    db
      .updateTable('damaged_lines')
      .set({ told: 1 })
      .where('owner', '=', owner)
      .where('told', '=', 0)
      .returningAll()
      .execute(),
  );
  return rows.flatMap((row) => openDamage(store, row));
}

export async function countDamage({ db }: Store, owner: number): Promise<number> {
  const sum = db.selectFrom('sources').select(({ fn }) => fn.sum('damaged').as('lines'));
  return Number((await sum.where('owner', '=', owner).where('damaged', '>', 0).executeTakeFirst())?.lines ?? 0);
}

export const knownStreams = ({ db }: Store, owner: number): Promise<Stream[]> =>
  db.selectFrom('sources').select(['session_id as sessionId', 'stream as name']).where('owner', '=', owner).execute();

function markRead({ sealer }: Store, tx: Transaction, owner: number, path: string, version: string) {
  const row = { owner, key: sealer.fingerprint(path), version: sealer.fingerprint(version) };
  return tx.put('read_files', [row], ['owner', 'key']);
}

/** Returns the damaged lines that were not known before. */
export async function saveBookmark(store: Store, tx: Transaction, owner: number, { source, finished }: Bookmark) {
  if (finished) await markRead(store, tx, owner, finished.path, finished.version);
  if (!source) return [];
  const { stream, cursor, damage } = source;
  // Of forgotten lines only the position is kept: a reader's state names their folder and title.
  const isForgotten = cursor.at <= (await forgottenUntil(tx, owner, [stream.sessionId]))(stream.sessionId);
  await saveCursor(store, tx, owner, stream, isForgotten ? { ...cursor, state: {}, damaged: 0 } : cursor);
  return isForgotten ? [] : saveDamage(store, tx, owner, stream, damage);
}

/** For each file, whether this version of it has yet to be read to its end. */
export async function whichUnread({ db, sealer }: Store, owner: number, files: { path: string; version: string }[]) {
  const keys = files.map(({ path }) => sealer.fingerprint(path));
  const rows = await db
    .selectFrom('read_files')
    .select(['key', 'version'])
    .where('owner', '=', owner)
    .where('key', 'in', keys)
    .execute();
  const versions = new Map(rows.map((row) => [row.key, row.version]));
  return files.map(({ version }, index) => versions.get(keys[index] ?? 0) !== sealer.fingerprint(version));
}
