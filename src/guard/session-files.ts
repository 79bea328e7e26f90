/** Each running session's project, for hooks to read while the daemon is away: a payload's `cwd` follows `cd`. */
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent } from '../home/files.ts';
import type { Home } from '../home/home.ts';

const MAX_AGE_MS = 30 * 24 * 3600_000;

const folderIn = (home: Home) => join(home.guard, 'sessions');
const pathOf = (home: Home, sessionId: string) => join(folderIn(home), Bun.hash(sessionId).toString(36));

export function savedProject(home: Home, sessionId: string): string | undefined {
  try {
    return readTextIfPresent(pathOf(home, sessionId)) || undefined;
  } catch {
    return undefined;
  }
}

/** Undefined removes it. A failure is passed over: the hook then goes by the folder that its payload names. */
export function saveProject(home: Home, sessionId: string, project: string | undefined): void {
  try {
    mkdirSync(folderIn(home), { recursive: true, mode: 0o700 });
    if (project === undefined) rmSync(pathOf(home, sessionId), { force: true });
    else writeFileSync(pathOf(home, sessionId), project, { mode: 0o600 });
  } catch {}
}

/** For the sessions whose end was never reported. */
export function pruneProjects(home: Home): void {
  for (const name of existsSync(folderIn(home)) ? readdirSync(folderIn(home)) : []) {
    const path = join(folderIn(home), name);
    const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - written > MAX_AGE_MS) rmSync(path, { force: true });
  }
}
