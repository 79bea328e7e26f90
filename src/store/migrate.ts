import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sql } from 'kysely';
import { Problem } from '../model/problem.ts';
import type { Dialect, Engine } from './engine.ts';

/** Each file in migrations/ exports one as `migration`. It returns its statements. */
export type Migration = (dialect: Dialect) => string[];

const FOLDER = join(import.meta.dir, 'migrations');

/** Applies what is missing in one transaction, so a crash leaves the store as it was. */
export async function migrate(engine: Engine): Promise<void> {
  const known = readdirSync(FOLDER)
    .map((file) => basename(file, '.ts'))
    .sort();
  await engine.transact(async (tx) => {
    await engine.lock(tx, 'schema');
    await sql`create table if not exists migrations (name text primary key)`.execute(tx.db);
    const applied = (await tx.db.selectFrom('migrations').select('name').execute()).map((row) => row.name);
    const unknown = applied.find((name) => !known.includes(name));
    if (unknown) {
      throw new Problem(
        'conflict',
        `The store was written by a newer Hookline (its format includes "${unknown}"). It was left untouched: upgrade to open it.`,
      );
    }
    for (const name of known.filter((name) => !applied.includes(name))) {
      const { migration }: { migration: Migration } = await import(join(FOLDER, `${name}.ts`));
      for (const statement of migration(engine.dialect)) await sql.raw(statement).execute(tx.db);
      await tx.put('migrations', [{ name }]);
    }
    if (applied.length === known.length) return;
    for (const statement of engine.dialect.afterMigrations ?? []) await sql.raw(statement).execute(tx.db);
  });
}
