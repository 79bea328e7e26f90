import { existsSync } from 'node:fs';
import { createAtomically } from '../home/files.ts';
import type { Environment, Home } from '../home/home.ts';
import { updateEnvironment } from '../home/spawn-daemon.ts';
import { Problem } from '../model/problem.ts';
import { loadMasterKey } from '../privacy/master-key.ts';
import { installRuntime } from './runtime.ts';
import { rememberSites, type Site } from './sites.ts';

/** A hook has none of the user's environment, so the key must be in its file. Returns whether this put it there. */
function putKeyInFile(home: Home, env: Environment): boolean {
  const key = loadMasterKey(home, env);
  const isMissing = !existsSync(home.key);
  if (isMissing) createAtomically(home.key, `${key.toString('base64')}\n`);
  if (loadMasterKey(home, {}).equals(key)) return isMissing;
  throw new Problem(
    'conflict',
    `HOOKLINE_KEY is not the key in ${home.key}, which hooks use. Unset it, or correct the file.`,
  );
}

/** Gives hooks all that they need, before any client is told of them. */
export async function prepareHome(home: Home, env: Environment, sites: Site[]): Promise<{ wroteKey: boolean }> {
  updateEnvironment(home, env);
  const wroteKey = putKeyInFile(home, env);
  await installRuntime(home);
  rememberSites(
    home,
    sites.map(({ client, folder, program }) => ({ client, folder, program })),
  );
  return { wroteKey };
}
