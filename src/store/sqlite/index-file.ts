import { Database } from 'bun:sqlite';
import { closeSync, openSync, rmSync } from 'node:fs';
import { codeOf } from '../../model/problem.ts';

const BUSY_TIMEOUT_MS = 10_000;

// A chunk's id is its rank: FTS5 reads matches in falling order of id at once, and sorting them would read them all.
const SCHEMA = `
  create virtual table terms using fts5(
    blinded, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
  insert into terms (terms, rank) values ('automerge', 8), ('hashsize', 8388608);
  create table chunks (id integer primary key, session integer not null, first_seq integer not null,
    last_seq integer not null, first_at integer not null);
  create index chunks_by_session on chunks (session, first_seq);
  create index chunks_by_reach on chunks (id - first_at);
  create table cursors (session integer primary key, next_seq integer not null, open_seq integer not null,
    project_key integer not null);
  create table revisions (owner integer primary key, revision integer not null);`;

export const isDamage = (error: unknown): boolean => /^SQLITE_(?:CORRUPT|NOTADB)/.test(codeOf(error) ?? '');

export function removeDatabaseFile(path: string): void {
  for (const suffix of ['-wal', '-shm', '']) rmSync(path + suffix, { force: true });
}

function openIfStamped(path: string, stamp: number): Database | undefined {
  closeSync(openSync(path, 'a', 0o600));
  const database = new Database(path);
  try {
    database.run(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}`);
    // A power cut may cost the last commits. The cursors go back with them, so those items are indexed again.
    database.run('pragma synchronous = normal; pragma journal_size_limit = 4194304; pragma temp_store = memory');
    if (Bun.file(path).size === 0) {
      database.run('pragma auto_vacuum = incremental; pragma journal_mode = wal');
      database.transaction(() => database.run(`${SCHEMA} pragma user_version = ${stamp}`))();
    }
    if (database.query('pragma user_version').values()[0]?.[0] === stamp) return database;
  } catch (error) {
    if (!isDamage(error)) {
      database.close();
      throw error;
    }
  }
  database.close();
}

/** A file that is damaged, or was made for another key or format than `stamp` stands for, is started anew. */
export function openIndexFile(path: string, stamp: number): Database {
  const database = openIfStamped(path, stamp);
  if (database) return database;
  removeDatabaseFile(path);
  const fresh = openIfStamped(path, stamp);
  if (!fresh) throw new Error(`The search index ${path} cannot be created.`);
  return fresh;
}
