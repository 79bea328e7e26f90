/**
 * Each operation is one statement, whatever the size of its batch: the rows travel as one JSON value, which the server
 * reads into the table's own row type.
 */
import { CompiledQuery, type Kysely } from 'kysely';
import { onConflict, quoted, type Transaction } from '../engine.ts';
import type { Tables } from '../tables.ts';

const hexOf = (bytes: Uint8Array) => `\\x${Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('hex')}`;

function asJson(columns: string[], tuples: unknown[][]): string {
  const rows = tuples.map((tuple) => {
    const row: Record<string, unknown> = {};
    columns.forEach((column, index) => {
      const value = tuple[index];
      row[column] = value instanceof Uint8Array ? hexOf(value) : value;
    });
    return row;
  });
  return JSON.stringify(rows);
}

export function batchOperations(db: Kysely<Tables>): Omit<Transaction, 'db'> {
  const given = (table: string) => `json_populate_recordset(null::"${table}", $1) as given`;
  const write = (mode: 'put' | 'add') => async (table: string, rows: object[], key?: string[]) => {
    if (!rows[0]) return;
    const columns = Object.keys(rows[0]);
    const statement = `insert into "${table}" (${quoted(columns)}) select ${quoted(columns)} from ${given(table)}
      ${key ? onConflict(table, columns, key, mode) : ''}`;
    await db.executeQuery(CompiledQuery.raw(statement, [asJson(columns, rows.map(Object.values))]));
  };
  return {
    async find<Found>(table: string, columns: string[], tuples: unknown[][]) {
      if (tuples.length === 0) return [];
      const matches = columns.map((name) => `"${table}"."${name}" = given."${name}"`).join(' and ');
      // `offset 0` keeps it one look-up per tuple. The planner cannot know how few there are, and might scan the table.
      const statement = `select found.* from ${given(table)}
        cross join lateral (select * from "${table}" where ${matches} offset 0) as found`;
      return (await db.executeQuery<Found>(CompiledQuery.raw(statement, [asJson(columns, tuples)]))).rows;
    },
    put: write('put'),
    add: write('add'),
  };
}
