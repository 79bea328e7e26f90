import type { Insertable, Kysely, Selectable } from 'kysely';
import type { Unsubscribe } from '../model/channel.ts';
import type { Tables } from './tables.ts';

export type TableName = keyof Tables;
export type Row<Table extends TableName> = Selectable<Tables[Table]>;
export type Column<Table extends TableName> = keyof Tables[Table] & string;
export type KeyValue = string | number;

/**
 * One transaction. Use `db` for anything; the three batch operations are the hot path, and each engine does them its
 * own fastest way. All rows of a batch have the same fields in the same order, and no two share a key.
 */
export interface Transaction {
  db: Kysely<Tables>;
  /** The rows whose `columns` equal one of the tuples. */
  find<Table extends TableName>(table: Table, columns: Column<Table>[], tuples: KeyValue[][]): Promise<Row<Table>[]>;
  /** Inserts rows. Given `key`, a row replaces the one that has its key. */
  put<Table extends TableName>(table: Table, rows: Insertable<Tables[Table]>[], key?: Column<Table>[]): Promise<void>;
  /** Adds each row's other columns to the row that has its key. */
  add<Table extends TableName>(table: Table, rows: Insertable<Tables[Table]>[], key: Column<Table>[]): Promise<void>;
}

/** The words that differ between engines in a `create table`. */
export interface Dialect {
  /** A primary key that is handed out in order and never again. */
  serial: string;
  /** Text that sorts by its bytes. */
  text: string;
  bytes: string;
  /** Keeps rows in the order of their primary key, where the engine can. */
  clustered: string;
  /** Statements to run when the tables have changed. */
  afterMigrations?: string[];
  /** It has `lateral`, and needs it to look rows up for each row of a list. Elsewhere a cross join does that. */
  joinsLaterally?: boolean;
  /** The search index lies in the same database. */
  holdsIndex?: boolean;
}

/** Something that changed for an owner. Whoever hears it reads the store to learn what. */
export type Notice = { topic: 'sessions'; owner: number; revision: number } | { topic: 'guard'; owner: number };

/** The other daemons of a shared store. */
export interface Peers {
  /** Given a transaction, the notice goes out with its commit. */
  tell(notice: Notice, tx?: Transaction): Promise<void>;
  /** Notices are lost while there is no connection, so `onConnected` must read the store again. */
  listen(onNotice: (notice: Notice) => unknown, onConnected: () => void): Unsubscribe;
}

export interface Engine {
  /** What `openEngine` takes. It may hold a password. */
  address: string;
  dialect: Dialect;
  /** Several daemons write to it, so none may keep acknowledged events on its own disk. */
  shared: boolean;
  peers?: Peers;
  /** For reading. Inside `transact` use the transaction's own, since this one waits for it. */
  db: Kysely<Tables>;
  /** For reading, like `db`. */
  find: Transaction['find'];
  /** Durable when it resolves. */
  transact<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
  /** Where writers exclude each other, it keeps this thread's out, without blocking it, while a Worker writes. */
  yieldTo<Result>(bulkWork: () => Promise<Result>): Promise<Result>;
  /** Transactions that lock the same name run one after another. On PostgreSQL the others run side by side. */
  lock(tx: Transaction, name: string): Promise<void>;
  close(): Promise<void>;
}

/** The end of an insert that `put` and `add` need. Both engines read it alike. */
export function onConflict(table: string, columns: string[], key: string[], mode: 'put' | 'add'): string {
  const changes = columns
    .filter((column) => !key.includes(column))
    .map((column) => `"${column}" = ${mode === 'add' ? `"${table}"."${column}" + ` : ''}excluded."${column}"`);
  return `on conflict (${quoted(key)}) do ${changes.length > 0 ? `update set ${changes.join(', ')}` : 'nothing'}`;
}

export const quoted = (columns: string[]): string => columns.map((column) => `"${column}"`).join(', ');
