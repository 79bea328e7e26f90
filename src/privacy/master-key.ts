import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { createAtomically, readTextIfPresent } from '../home/files.ts';
import type { Environment, Home } from '../home/home.ts';
import { Problem } from '../model/problem.ts';

export const KEY_BYTES = 32;

function decodeKey(text: string, source: string): Buffer {
  const key = Buffer.from(text.trim(), 'base64');
  if (key.length === KEY_BYTES) return key;
  throw new Problem('invalid', `${source} must hold ${KEY_BYTES} bytes in base64, and holds ${key.length}.`);
}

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
  if (!existsSync(home.key) && !hasData(home)) {
    createAtomically(home.key, `${randomBytes(KEY_BYTES).toString('base64')}\n`);
  }
  const text = readTextIfPresent(home.key);
  if (text !== undefined) return decodeKey(text, home.key);
  throw new Problem(
    'unavailable',
    `${home.data} holds encrypted data, but its key ${home.key} is missing. Put the key back or set HOOKLINE_KEY; ` +
      'to start anew, move the data folder away.',
  );
}
