import { Database, type SQLQueryBindings, type Statement } from 'bun:sqlite';
import { Kysely, type SqliteDatabase, SqliteDialect } from 'kysely';
import { LRUCache } from 'lru-cache';
import { type Engine, onConflict, quoted, type Transaction } from '../engine.ts';
import type { Tables } from '../tables.ts';
import { PLANNER_HINTS } from './planner-hints.ts';
import { writeAheadLogOf } from './write-ahead-log.ts';
import { gated } from './write-gate.ts';

const MAX_CACHED_STATEMENTS = 300;
const BUSY_TIMEOUT_MS = 10_000;

type Prepare = (sql: string) => Statement<unknown, SQLQueryBindings[]>;

function forKysely(database: Database, prepare: Prepare): SqliteDatabase {
  return {
    close: () => database.close(),
    prepare(sql) {
      // A deferred transaction fails, and does not wait, when a Worker writes between its first read and write.
      const statement = prepare(sql === 'begin' ? 'begin immediate' : sql);
      return {
        reader: statement.columnNames.length > 0,
        all: (values) => statement.all(...(values as SQLQueryBindings[])),
        run: (values) => {
          // SQLite has rolled back by itself after some errors, such as a full disk; that error is the one to report.
          if (sql === 'rollback' && !database.inTransaction) return { changes: 0, lastInsertRowid: 0 };
          return statement.run(...(values as SQLQueryBindings[]));
        },
        iterate: (values) => statement.iterate(...(values as SQLQueryBindings[])),
      };
    },
  };
}

function batchOperations(prepare: Prepare): Omit<Transaction, 'db'> {
  const write = (mode: 'put' | 'add') => async (table: string, rows: object[], key?: string[]) => {
    if (!rows[0]) return;
    const columns = Object.keys(rows[0]);
    const statement = prepare(
      `insert into "${table}" (${quoted(columns)}) values (${columns.map(() => '?').join(', ')})
       ${key ? onConflict(table, columns, key, mode) : ''}`,
    );
    for (const row of rows) statement.run(...Object.values(row));
  };
  return {
    async find<Found>(table: string, columns: string[], tuples: SQLQueryBindings[][]) {
      if (tuples.length === 0) return [];
      const statement = prepare(
        `select * from "${table}" where ${columns.map((name) => `"${name}" = ?`).join(' and ')}`,
      );
      return tuples.flatMap((tuple) => statement.all(...tuple)) as Found[];
    },
    put: write('put'),
    add: write('add'),
  };
}

/** One connection. Each thread that uses the store opens its own. */
export function openSqliteEngine(path: string): Engine {
  const database = new Database(path, { create: true });
  database.run(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}`);
  if (Bun.file(path).size === 0) database.run('pragma auto_vacuum = incremental');
  database.run('pragma journal_mode = wal');
  // `transact` syncs the log itself, which with this is all that `full` would do, and leaves the thread free meanwhile.
  database.run('pragma synchronous = normal');
  database.run('pragma journal_size_limit = 4194304');
  // The housekeeping Worker checkpoints as it goes. This is for when it falls behind, and stalls whoever commits.
  database.run('pragma wal_autocheckpoint = 8192');
  database.run('pragma temp_store = memory');
  // A large commit touches more pages than the default 2 MB, and would write some of them twice.
  database.run('pragma cache_size = -16000');

  const statements = new LRUCache<string, ReturnType<Prepare>>({
    max: MAX_CACHED_STATEMENTS,
    memoMethod: (sql) => database.prepare(sql),
    dispose: (statement) => statement.finalize(),
  });
  const prepare: Prepare = (sql) => statements.memo(sql);
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: forKysely(database, prepare) }) });
  const operations = batchOperations(prepare);
  const log = writeAheadLogOf(path);

  return {
    address: path,
    dialect: {
      serial: 'integer primary key autoincrement',
      text: 'text',
      bytes: 'blob',
      clustered: 'without rowid',
      afterMigrations: PLANNER_HINTS,
    },
    shared: false,
    db,
    // Taking the connection waits for an open transaction, whose rows may yet be rolled back.
    find: (...lookup) => db.connection().execute(() => operations.find(...lookup)),
    ...gated(async (work) => {
      const result = await db.transaction().execute((transaction) => work({ db: transaction, ...operations }));
      await log.sync();
      return result;
    }),
    // A write transaction holds the whole file already.
    lock: async () => {},
    async close() {
      statements.clear();
      await db.destroy();
      await log.close();
    },
  };
}
