/**
 * Where each running session began, since a payload's `cwd` follows `cd`. Hooks read it while the daemon is away, and
 * for an excluded session, which has no row, it is all that outlasts a daemon. The paths are sealed. Beside them lie
 * digests of the project and its parents, so that without the key a hook can still recognise it among the folders that
 * it knows, and a stop on a project holds.
 */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import type { Sealer } from '../privacy/sealer.ts';

/** A session's project, and the folder that it started in: a privacy setting may name one inside a repository. */
export interface Start {
  project?: string;
  folder?: string;
}

const MAX_AGE_MS = 30 * 24 * 3600_000;

const folderIn = (home: Home) => join(home.guard, 'sessions');
const nameOf = (sessionId: string) => Bun.hash(sessionId).toString(36);
const namesIn = (home: Home) => (existsSync(folderIn(home)) ? readdirSync(folderIn(home)) : []);
const digestOf = (sessionId: string, folder: string) => Bun.SHA256.hash(`${sessionId} ${folder}`, 'base64url');
const withParents = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...withParents(dirname(folder))];

function read(home: Home, name: string, master?: Sealer): { start?: Start; digests: string[] } {
  let digests: string[] = [];
  try {
    const [sealed = '', ...rest] = readFileSync(join(folderIn(home), name), 'utf8').split('\n');
    digests = rest;
    return { start: master?.openJson(`start ${name}`, Buffer.from(sealed, 'base64')), digests };
  } catch {
    // There is no such file, or another key sealed it.
    return { digests };
  }
}

const textOf = (name: string, { project, folder }: Start, digests: string[], master?: Sealer) =>
  [master && Buffer.from(master.sealJson(`start ${name}`, { project, folder })).toString('base64'), ...digests].join(
    '\n',
  );

/** Without the key, the project is the one of `candidates` that is it or lies closest above it. */
export function savedStart(
  home: Home,
  sessionId: string,
  master: Sealer | undefined,
  candidates: string[] = [],
): Start | undefined {
  const { start, digests } = read(home, nameOf(sessionId), master);
  if (start) return start;
  const known = new Map(candidates.map((folder) => [digestOf(sessionId, folder), folder]));
  const project = digests.map((digest) => known.get(digest)).find(Boolean);
  return project === undefined ? undefined : { project };
}

export const hasSavedStart = (home: Home, sessionId: string): boolean =>
  existsSync(join(folderIn(home), nameOf(sessionId)));

/** No project removes the file. */
export function saveStart(home: Home, sessionId: string, start: Start, master?: Sealer): void {
  const path = join(folderIn(home), nameOf(sessionId));
  try {
    if (start.project === undefined) {
      rmSync(path, { force: true });
      return;
    }
    const digests = withParents(start.project).map((folder) => digestOf(sessionId, folder));
    mkdirSync(folderIn(home), { recursive: true, mode: 0o700 });
    writeFileSync(path, textOf(nameOf(sessionId), start, digests, master), { mode: 0o600 });
  } catch {
    // A hook then goes by the folder that its payload names.
  }
}

/** After a rotation, since hooks have only the new key. `master` must open what the old one sealed. */
export function resealStarts(home: Home, master: Sealer): void {
  for (const name of namesIn(home)) {
    const { start, digests } = read(home, name, master);
    if (start) writeAtomically(join(folderIn(home), name), textOf(name, start, digests, master));
  }
}

/** For the sessions whose end was never recorded. */
export function pruneStarts(home: Home): void {
  for (const name of namesIn(home)) {
    const path = join(folderIn(home), name);
    const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - written > MAX_AGE_MS) rmSync(path, { force: true });
  }
}
