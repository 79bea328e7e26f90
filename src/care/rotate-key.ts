import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { writeAtomically } from '../home/files.ts';
import type { Environment, Home } from '../home/home.ts';
import { Problem } from '../model/problem.ts';
import { KEY_BYTES, keyText, loadMasterKey } from '../privacy/master-key.ts';
import { masterSealer, saveKeyCheck, spareKeys } from '../privacy/queue-keys.ts';
import { resealStarts } from '../record/session-files.ts';
import { admitKey, formerKeys, unwrapDataKey } from '../store/data-key.ts';
import { LOCAL_OWNER, openStore } from '../store/store.ts';

/**
 * Makes a new master key; data-key.ts says why a crash at any point is safe. With a key file, no daemon may run, and
 * the old key has ended when this resolves. Without one, it ends when a daemon first starts with the new key.
 */
export async function rotateKey(home: Home, env: Environment): Promise<Buffer> {
  const old = loadMasterKey(home, env);
  const hasFile = existsSync(home.key);
  if (hasFile && !loadMasterKey(home, {}).equals(old))
    throw new Problem('conflict', `HOOKLINE_KEY is not the key in ${home.key}. Unset it, or correct the file.`);
  const next = randomBytes(KEY_BYTES);
  const store = await openStore(home, old, env);
  try {
    const spare = spareKeys(home);
    await admitKey(store, next, [old, ...spare]);
    if (!hasFile) return next;
    if (spare.length > 0) rmSync(home.spareKey);
    writeAtomically(home.key, keyText(next));
    saveKeyCheck(home, next);
    await unwrapDataKey(store, next, LOCAL_OWNER);
    resealStarts(home, masterSealer(home, next, await formerKeys(store)));
    return next;
  } finally {
    await store.close();
  }
}
