/**
 * A hook cannot open the store to see whether the key file is right, and must not lose its event when it is not. So
 * the daemon leaves a check of the right key, and a hook whose key is missing or fails it seals under a spare one.
 */
import { existsSync } from 'node:fs';
import { readTextIfPresent, writeAtomically } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { createKeyFile, loadMasterKey, readKeyFile } from './master-key.ts';
import { createSealer, type Sealer, subkey } from './sealer.ts';

const checkOf = (key: Uint8Array) => subkey(key, 'key check').toString('base64url');

/** For the key that has just opened the store. */
export function saveKeyCheck(home: Home, key: Uint8Array): void {
  if (readTextIfPresent(home.keyCheck) !== checkOf(key)) writeAtomically(home.keyCheck, checkOf(key));
}

/** The key in the home's file. Throws when it is missing, or is not the one that last opened the store. */
export function checkedKeyFile(home: Home): Buffer {
  const key = loadMasterKey(home, {});
  if ((readTextIfPresent(home.keyCheck) ?? checkOf(key)) === checkOf(key)) return key;
  throw new Error(`${home.key} is not the key that the store was encrypted with.`);
}

export function sealerForQueue(home: Home): Sealer {
  try {
    return createSealer(checkedKeyFile(home));
  } catch {
    if (!existsSync(home.spareKey)) createKeyFile(home.spareKey);
    return createSealer(readKeyFile(home.spareKey));
  }
}

export const spareKeys = (home: Home): Buffer[] => (existsSync(home.spareKey) ? [readKeyFile(home.spareKey)] : []);

/** Seals under `key`, and also opens what hooks sealed under a former or the spare one. */
export function masterSealer(home: Home, key: Uint8Array, former: Uint8Array[]): Sealer {
  const sealer = createSealer(key);
  function open(place: string, sealed: Uint8Array): Buffer {
    try {
      return sealer.open(place, sealed);
    } catch (error) {
      for (const other of [...former, ...spareKeys(home)]) {
        try {
          return createSealer(other).open(place, sealed);
        } catch {
          // The next one may fit.
        }
      }
      throw error;
    }
  }
  return { ...sealer, open, openJson: (place, sealed) => JSON.parse(open(place, sealed).toString()) };
}
