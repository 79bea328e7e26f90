import { Database } from 'bun:sqlite';
import { existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { syncFolder, temporaryPathFor } from '../home/files.ts';
import type { Environment, Home } from '../home/home.ts';
import { isWithin } from '../home/project.ts';
import { messageOf, Problem } from '../model/problem.ts';
import { clearLeftoversIn } from './leftovers.ts';

export function requireEmbeddedStore(env: Environment): void {
  if (!env.HOOKLINE_DATABASE_URL) return;
  throw new Problem(
    'invalid',
    'This store is in PostgreSQL. Back it up with pg_dump and restore it with pg_restore, and keep HOOKLINE_KEY too.',
  );
}

export function checkBackupPlace(home: Home, file: string): void {
  if (!existsSync(dirname(file))) throw new Problem('not_found', `There is no folder ${dirname(file)}.`);
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw new Problem('invalid', `${file} is not a file. Name the file to write.`);
  if (existsSync(home.root) && isWithin(join(realpathSync(dirname(file)), basename(file)), realpathSync(home.root)))
    throw new Problem('invalid', `A backup must lie outside ${home.root}, or it is lost with it.`);
}

/** One read transaction, so the copy is of one moment and no writer waits. It has no free pages and needs no log. */
export function copyStore(from: string, to: string): void {
  writeFileSync(to, '', { mode: 0o600 });
  using source = new Database(from, { readonly: true });
  source.run('pragma busy_timeout = 10000');
  source.run('vacuum into ?', [to]);
  // SQLite does not sync such a copy.
  syncFolder(to);
}

/** The file appears whole or not at all. */
export function backUp(home: Home, file: string): { sessionCount: number; bytes: number } {
  const temporary = temporaryPathFor(file);
  try {
    clearLeftoversIn(dirname(file), basename(file));
    copyStore(home.store, temporary);
    using copy = new Database(temporary, { readonly: true });
    const first = (query: string) => copy.query(query).values()[0]?.[0];
    if (first('pragma quick_check(1)') !== 'ok') throw new Error('the copy does not read back');
    const sessionCount = Number(first('select count(*) from sessions'));
    renameSync(temporary, file);
    syncFolder(dirname(file));
    return { sessionCount, bytes: statSync(file).size };
  } catch (cause) {
    throw new Problem('unavailable', `No backup was written: ${messageOf(cause)}`, { cause });
  } finally {
    rmSync(temporary, { force: true });
  }
}
