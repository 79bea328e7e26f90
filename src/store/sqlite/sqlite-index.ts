import type { SQLQueryBindings } from 'bun:sqlite';
import { statSync } from 'node:fs';
import { messageOf } from '../../model/problem.ts';
import {
  type Candidate,
  type Chunk,
  type Clause,
  type IndexCursor,
  IndexDamage,
  type SearchIndex,
  type SessionUpdate,
} from '../search-index.ts';
import { isDamage, openIndexFile, removeDatabaseFile } from './index-file.ts';
import { releaseSpace } from './upkeep.ts';

const TOKEN_BYTES = 5;
/** Merging the whole index is worth it once this share of its chunks is new. */
const MERGE_SHARE = 0.2;

/** The ascii tokenizer takes any byte above 127 as a letter, so a term is five of those and a space. */
function tokensOf(terms: ArrayLike<number>): Buffer {
  const bytes = Buffer.alloc(terms.length * (TOKEN_BYTES + 1), ' ');
  for (let index = 0, at = 0; index < terms.length; index++, at++) {
    const term = terms[index] as number;
    for (let byte = 0; byte < TOKEN_BYTES; byte++) bytes[at++] = 128 | (term >>> (7 * byte));
  }
  return bytes;
}

function expressionOf(clauses: Clause[]): Buffer {
  const all = (terms: ArrayLike<number>) => `(${tokensOf(terms).toString('latin1')})`;
  return Buffer.from(clauses.map((clause) => `(${clause.map(all).join(' OR ')})`).join(' AND '), 'latin1');
}

export function openSqliteIndex(path: string, stamp: number): SearchIndex {
  let database = openIndexFile(path, stamp);
  const inodeNow = () => statSync(path, { throwIfNoEntry: false })?.ino;
  let inode = inodeNow();
  let addedSinceMerge = 0;
  const run = (sql: string, ...values: SQLQueryBindings[]) => database.query(sql).run(...values);
  const all = <Row>(sql: string, ...values: SQLQueryBindings[]) => database.query(sql).all(...values) as Row[];
  const number = (sql: string, ...values: SQLQueryBindings[]) =>
    Number(database.query(sql).values(...values)[0]?.[0] ?? 0);

  const takeChunks = (session: number, fromSeq: number) =>
    all<{ id: number }>('delete from chunks where session = ? and first_seq >= ? returning id', session, fromSeq);

  // FTS5 starts a new segment whenever an id is lower than the one before, so each kind of change goes in order.
  function deleteTerms(chunks: { id: number }[]): void {
    for (const { id } of chunks.sort((a, b) => a.id - b.id)) run('delete from terms where rowid = ?', id);
  }

  function addChunks(chunks: Chunk[]): void {
    let id = 0;
    for (const { session, firstSeq, lastSeq, firstAt, lastAt, terms } of chunks.sort((a, b) => a.lastAt - b.lastAt)) {
      id = Math.max(id + 1, lastAt);
      while (
        !run('insert or ignore into chunks values (?, ?, ?, ?, ?)', id, session, firstSeq, lastSeq, firstAt).changes
      )
        id++;
      run('insert into terms (rowid, blinded) values (?, ?)', id, tokensOf(terms));
    }
    addedSinceMerge += chunks.length;
  }

  function write(owner: number, updates: SessionUpdate[], revision: number): void {
    deleteTerms(updates.flatMap(({ cursor, fromSeq }) => takeChunks(cursor.session, fromSeq)));
    addChunks(updates.flatMap((update) => update.chunks));
    for (const { session, nextSeq, openSeq, projectKey } of updates.map((update) => update.cursor)) {
      run('replace into cursors values (?, ?, ?, ?)', session, nextSeq, openSeq, projectKey);
    }
    run('replace into revisions values (?, ?)', owner, revision);
  }

  /** A deleted chunk's terms stay in their segment until that is merged. */
  function mergeSegments(): void {
    run(`insert into terms (terms) values ('optimize')`);
    addedSinceMerge = 0;
  }

  const operations: Omit<SearchIndex, 'clear' | 'close'> = {
    revision: async (owner) => number('select revision from revisions where owner = ?', owner),
    revisions: async () =>
      new Map(database.query('select owner, revision from revisions').values() as [number, number][]),
    alone: (_, work) => work(),

    async cursors(sessions) {
      const cursors = all<IndexCursor>(
        `select session, next_seq as nextSeq, open_seq as openSeq, project_key as projectKey
         from cursors where session in (select value from json_each(?))`,
        JSON.stringify(sessions),
      );
      return new Map(cursors.map((cursor) => [cursor.session, cursor]));
    },

    write: async (...update) => database.transaction(write).immediate(...update),

    async candidates({ clauses, since, until, belowRank, limit }) {
      const highest = Math.min(belowRank - 1, until + number('select max(id - first_at) from chunks'));
      return all<Candidate>(
        `select id as rank, session, first_seq as firstSeq, last_seq as lastSeq
         from terms cross join chunks on id = terms.rowid
         where terms match cast(? as text) and terms.rowid between ? and ? and first_at <= ?
         order by terms.rowid desc limit ?`,
        expressionOf(clauses),
        BigInt(since),
        BigInt(highest),
        until,
        limit,
      );
    },

    async drop(sessions) {
      database.transaction(() => {
        deleteTerms(sessions.flatMap((session) => takeChunks(session, 0)));
        for (const session of sessions) run('delete from cursors where session = ?', session);
      })();
      mergeSegments();
      // Only a vacuum also clears the unused room within pages.
      database.run('vacuum');
      if (number('pragma wal_checkpoint(truncate)') !== 0) throw new Error('The search index is in use. Try again.');
    },

    async tidy() {
      if (addedSinceMerge > 0 && addedSinceMerge >= MERGE_SHARE * number('select count(*) from chunks'))
        mergeSegments();
      await releaseSpace(path);
    },
  };

  /** Tells damage to the index, which is mended by building it again, from damage to the store, which is not. */
  const checked =
    (operation: (...values: never[]) => Promise<unknown>) =>
    async (...values: never[]) => {
      if (inodeNow() !== inode) throw new IndexDamage('Its file was deleted or replaced.');
      return operation(...values).catch((error) =>
        Promise.reject(isDamage(error) ? new IndexDamage(messageOf(error)) : error),
      );
    };

  return {
    ...(Object.fromEntries(
      Object.entries(operations).map(([name, operation]) => [name, checked(operation)]),
    ) as typeof operations),
    async clear() {
      database.close();
      removeDatabaseFile(path);
      database = openIndexFile(path, stamp);
      inode = inodeNow();
    },
    close: async () => database.close(),
  };
}
