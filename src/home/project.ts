import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';

/** A worktree's `.git` is a file that points to `<main>/.git/worktrees/<name>`. A submodule is its own project. */
function mainFolderOf(checkout: string): string {
  const gitFolder = /^gitdir: (.+)$/m.exec(readFileSync(join(checkout, '.git'), 'utf8'))?.[1]?.trim();
  const worktrees = dirname(resolve(checkout, gitFolder ?? '.'));
  if (basename(worktrees) !== 'worktrees') return checkout;
  const repository = dirname(worktrees);
  return basename(repository) === '.git' ? dirname(repository) : repository;
}

/** The main folder of the git repository that holds this folder; else the folder itself. */
export function projectOf(start: string): string {
  if (!isAbsolute(start)) return start;
  for (let folder = resolve(start); folder !== dirname(folder); folder = dirname(folder)) {
    try {
      const git = statSync(join(folder, '.git'), { throwIfNoEntry: false });
      if (git) return git.isFile() ? mainFolderOf(folder) : folder;
    } catch {
      // A folder that cannot be read is no repository of this user's.
    }
  }
  return resolve(start);
}

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
