/**
 * A backup is checked, migrated and put under this home's key as a copy beside the store. Only then does one rename put
 * it in the store's place, so a crash leaves the old store or the new. The old one is kept.
 */
import { Database } from 'bun:sqlite';
import { existsSync, linkSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readStateFile, writeStateFile } from '../guard/state-file.ts';
import { createAtomically, syncFolder, temporaryPathFor } from '../home/files.ts';
import { createHomeFolders, type Environment, type Home } from '../home/home.ts';
import { messageOf, Problem } from '../model/problem.ts';
import { keyText, loadMasterKey } from '../privacy/master-key.ts';
import { saveKeyCheck } from '../privacy/queue-keys.ts';
import { admitKey, formerKeys, unwrapDataKey } from '../store/data-key.ts';
import { removeDatabaseFile } from '../store/sqlite/index-file.ts';
import { LOCAL_OWNER, openStore, type Store } from '../store/store.ts';
import { copyStore } from './backup.ts';
import { findDamage } from './find-damage.ts';

const CREDENTIALS = ['tokens', 'grants'] as const;

const openAt = (home: Home, path: string, key: Uint8Array) => openStore({ ...home, store: path }, key);

/** The settings in which a laptop keeps its team's server, and the last order from there that it obeyed. */
const [CONNECTION, LAST_ORDER] = ['team connection', 'team order'];
const settingIn = ({ find }: Store, name: string) => find('settings', ['name'], [[name]]);

const countSessions = async ({ db }: Store) => (await db.selectFrom('sessions').select('sid').execute()).length;

/** What must outlive the store that is replaced. Undefined when there is none, or it cannot be opened. */
async function readPresent(home: Home, key: Buffer | undefined) {
  const store = key && existsSync(home.store) ? await openAt(home, home.store, key).catch(() => undefined) : undefined;
  if (!store) return;
  const revokedIn = (table: (typeof CREDENTIALS)[number]) =>
    store.db.selectFrom(table).select(['hash', 'revoked_at']).where('revoked_at', 'is not', null).execute();
  const read = async () => ({
    sessionCount: await countSessions(store),
    formerKeys: await formerKeys(store),
    connection: await settingIn(store, CONNECTION),
    lastOrder: await settingIn(store, LAST_ORDER),
    revoked: { tokens: await revokedIn('tokens'), grants: await revokedIn('grants') },
  });
  return read()
    .catch(() => undefined)
    .finally(store.close);
}

function stage(file: string, staged: string): void {
  if (!existsSync(file)) throw new Problem('not_found', `There is no file ${file}.`);
  try {
    copyStore(file, staged);
    using copy = new Database(staged, { readonly: true });
    if (copy.query('select name from migrations').all().length === 0) throw new Error('it is empty');
  } catch (cause) {
    throw new Problem('invalid', `${file} cannot be read as a backup of Hookline: ${messageOf(cause)}`, { cause });
  }
}

async function openWithAny(home: Home, staged: string, keys: Buffer[]) {
  for (const key of keys) {
    try {
      return { key, store: await openAt(home, staged, key) };
    } catch (error) {
      if (!(error instanceof Problem && error.kind === 'unauthenticated')) throw error;
    }
  }
  throw new Problem('invalid', 'No key here opens this backup. Name the master.key that it was made under with --key.');
}

/** Returns where the store that was there is kept. */
function swap(home: Home, staged: string, isEmpty: boolean): string | undefined {
  const hadStore = existsSync(home.store);
  const kept = hadStore && !isEmpty ? join(home.root, `replaced-${Date.now()}.db`) : undefined;
  if (kept) {
    linkSync(home.store, kept);
    // There is a log still only if the store could not be opened.
    if (existsSync(`${home.store}-wal`)) renameSync(`${home.store}-wal`, `${kept}-wal`);
    syncFolder(home.root);
  }
  for (const suffix of ['-wal', '-shm']) rmSync(home.store + suffix, { force: true });
  removeDatabaseFile(home.index);
  // A stop that was given since the backup must hold.
  const stops = readStateFile(home);
  if (hadStore && stops) writeStateFile(home, { ...stops, isAhead: true });
  renameSync(staged, home.store);
  syncFolder(home.data);
  return kept;
}

/** Checks a backup, and changes nothing until `apply`. `backupKey` is for one that this home's key does not open. */
export async function prepareRestore(home: Home, env: Environment, file: string, backupKey?: Buffer) {
  createHomeFolders(home);
  const staged = temporaryPathFor(join(home.data, 'restore'));
  using untilPrepared = new DisposableStack();
  untilPrepared.defer(() => removeDatabaseFile(staged));
  stage(file, staged);
  const homeKey = env.HOOKLINE_KEY || existsSync(home.key) ? loadMasterKey(home, env) : undefined;
  const present = await readPresent(home, homeKey);
  const known = [homeKey ?? [], present?.formerKeys ?? []].flat();
  const { key, store } = await openWithAny(home, staged, backupKey ? [backupKey, ...known] : known);
  const [damage, sessionCount, connection] = await Promise.all([
    findDamage(store),
    countSessions(store),
    settingIn(store, CONNECTION),
  ]).finally(store.close);
  // The person may have left that team, or chosen to send it less, since the backup.
  const disconnects = !Bun.deepEquals(connection, present?.connection ?? []);
  const cleanUp = untilPrepared.move();

  /** No daemon may run. */
  async function apply(): Promise<string | undefined> {
    const latest = await readPresent(home, homeKey);
    const restored = await openAt(home, staged, key);
    try {
      if (homeKey) await admitKey(restored, homeKey, latest?.formerKeys ?? []);
      if (homeKey) await unwrapDataKey(restored, homeKey, LOCAL_OWNER);
      await restored.transact(async ({ db, put }) => {
        if (disconnects) await db.deleteFrom('settings').where('name', '=', CONNECTION).execute();
        // An old resume, obeyed again, would lift a stop that was given since.
        else await put('settings', latest?.lastOrder ?? [], ['name']);
        for (const table of CREDENTIALS) {
          for (const { hash, revoked_at } of latest?.revoked[table] ?? [])
            await db.updateTable(table).set({ revoked_at }).where('hash', '=', hash).execute();
        }
      });
    } finally {
      await restored.close();
    }
    if (existsSync(`${staged}-wal`) && Bun.file(`${staged}-wal`).size > 0)
      throw new Problem('unavailable', `The backup could not be written to ${home.data}.`);
    if (!homeKey) createAtomically(home.key, keyText(key));
    const kept = swap(home, staged, latest?.sessionCount === 0);
    saveKeyCheck(home, homeKey ?? key);
    return kept;
  }

  return {
    sessionCount,
    damage,
    disconnects,
    /** How many sessions the present store has; undefined when it cannot be opened. */
    presentCount: existsSync(home.store) ? present?.sessionCount : 0,
    apply,
    [Symbol.dispose]: () => cleanUp.dispose(),
  };
}
