/**
 * Each running session's project, for hooks to read while the daemon is away: a payload's `cwd` follows `cd`.
 * The path is sealed. Beside it lie digests of the folder and its parents, so that without the key a hook can still
 * recognise it among the folders that it knows, and a stop on a project holds.
 */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Home } from '../home/home.ts';
import type { Sealer } from '../privacy/sealer.ts';

const MAX_AGE_MS = 30 * 24 * 3600_000;

const folderIn = (home: Home) => join(home.guard, 'sessions');
const pathOf = (home: Home, sessionId: string) => join(folderIn(home), Bun.hash(sessionId).toString(36));
const digestOf = (sessionId: string, folder: string) => Bun.SHA256.hash(`${sessionId} ${folder}`, 'base64url');
const withParents = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...withParents(dirname(folder))];

/** Without the key, the one of `candidates` that is the project or lies closest above it. */
export function savedProject(
  home: Home,
  sessionId: string,
  master: Sealer | undefined,
  candidates: string[] = [],
): string | undefined {
  let digests: string[] = [];
  try {
    const [sealed = '', ...rest] = readFileSync(pathOf(home, sessionId), 'utf8').split('\n');
    digests = rest;
    if (master) return master.open(`project ${sessionId}`, Buffer.from(sealed, 'base64')).toString();
  } catch {
    // There is no such file, or another key sealed it.
  }
  const known = new Map(candidates.map((folder) => [digestOf(sessionId, folder), folder]));
  return digests.map((digest) => known.get(digest)).find(Boolean);
}

export const hasSavedProject = (home: Home, sessionId: string): boolean => existsSync(pathOf(home, sessionId));

/** No project removes the file. */
export function saveProject(home: Home, sessionId: string, project: string | undefined, master?: Sealer): void {
  try {
    if (project === undefined) {
      rmSync(pathOf(home, sessionId), { force: true });
      return;
    }
    const sealed = master?.seal(`project ${sessionId}`, Buffer.from(project)).toString('base64');
    const digests = withParents(project).map((folder) => digestOf(sessionId, folder));
    mkdirSync(folderIn(home), { recursive: true, mode: 0o700 });
    writeFileSync(pathOf(home, sessionId), [sealed, ...digests].join('\n'), { mode: 0o600 });
  } catch {
    // A hook then goes by the folder that its payload names.
  }
}

/** For the sessions whose end was never reported. */
export function pruneProjects(home: Home): void {
  for (const name of existsSync(folderIn(home)) ? readdirSync(folderIn(home)) : []) {
    const path = join(folderIn(home), name);
    const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - written > MAX_AGE_MS) rmSync(path, { force: true });
  }
}
