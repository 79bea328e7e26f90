import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { TEMPORARY_SUFFIX } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { processStartOf } from '../home/processes.ts';

/** A hook in a sandbox has pids of its own, so a pid that is not found is not proof enough. */
const MIN_AGE_MS = 60_000;
const TEMPORARY_FILE = new RegExp(`^(.+)\\.(\\d+)\\${TEMPORARY_SUFFIX}(-wal|-shm|-journal)?$`);

const entriesOf = (folder: string) => (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []);

/** Removes the temporary files of processes that were killed while they wrote. None of them was acknowledged. */
export function clearLeftoversIn(folder: string, onlyOf?: string): void {
  for (const entry of entriesOf(folder)) {
    const [, target, pid] = (entry.isFile() && TEMPORARY_FILE.exec(entry.name)) || [];
    if (!pid || target !== (onlyOf ?? target) || processStartOf(Number(pid)) !== undefined) continue;
    const path = join(folder, entry.name);
    const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Math.abs(Date.now() - writtenAt) > MIN_AGE_MS) rmSync(path, { force: true });
  }
}

export function clearLeftovers(home: Home): void {
  const inGuard = entriesOf(home.guard).flatMap((entry) => (entry.isDirectory() ? join(home.guard, entry.name) : []));
  for (const folder of [home.root, home.data, home.queue, home.damaged, home.run, home.guard, ...inGuard])
    clearLeftoversIn(folder);
}
