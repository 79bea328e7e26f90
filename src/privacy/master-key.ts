import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createAtomically } from '../home/files.ts';
import type { Environment, Home } from '../home/home.ts';
import { Problem } from '../model/problem.ts';

export const KEY_BYTES = 32;

function decodeKey(text: string, source: string): Buffer {
  const key = Buffer.from(text.trim(), 'base64');
  if (key.length === KEY_BYTES) return key;
  throw new Problem('invalid', `${source} must hold ${KEY_BYTES} bytes in base64, and holds ${key.length}.`);
}

export const keyText = (key: Buffer): string => `${key.toString('base64')}\n`;

/** An existing file stays. */
export const createKeyFile = (path: string): void => createAtomically(path, keyText(randomBytes(KEY_BYTES)));

export const readKeyFile = (path: string): Buffer => decodeKey(readFileSync(path, 'utf8'), path);

const hasData = (home: Home) => existsSync(home.store) || readdirSync(home.queue).length > 0;

/** Makes a key for a home that has no data yet, and never over existing data. */
export function loadMasterKey(home: Home, env: Environment): Buffer {
  if (env.HOOKLINE_KEY) return decodeKey(env.HOOKLINE_KEY, 'HOOKLINE_KEY');
  if (env.HOOKLINE_DATABASE_URL && !existsSync(home.key)) {
    // A key made here would be lost with this replica, and the database with it.
    throw new Problem(
      'invalid',
      'HOOKLINE_DATABASE_URL needs HOOKLINE_KEY, the same on every replica. For a new database, make one with ' +
        '`openssl rand -base64 32` and keep it safe.',
    );
  }
  if (!existsSync(home.key) && !hasData(home)) createKeyFile(home.key);
  if (existsSync(home.key)) return readKeyFile(home.key);
  throw new Problem(
    'unavailable',
    `${home.data} holds encrypted data, but its key ${home.key} is missing. Put the key back or set HOOKLINE_KEY; ` +
      'to start anew, move the data folder away.',
  );
}
