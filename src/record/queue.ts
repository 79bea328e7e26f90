import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { TEMPORARY_SUFFIX, writeAtomically } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { newEventId } from '../model/hook-event.ts';
import type { Sealer } from '../privacy/sealer.ts';
import { sealFrame, type WaitingItem } from './frames.ts';

/** Durable when it returns. Names start with the time, so the queue is read oldest first. */
export function enqueue(folder: string, sealer: Sealer, records: WaitingItem[]): void {
  if (records.length === 0) return;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeAtomically(join(folder, newEventId(Date.now())), sealFrame(sealer, records));
}

export function waitingFiles(folder: string): string[] {
  const names = (existsSync(folder) ? readdirSync(folder) : []).filter((name) => !name.endsWith(TEMPORARY_SUFFIX));
  return names.sort().map((name) => join(folder, name));
}

/** Keeps a file that cannot be stored, out of the way of those that can. `doctor` reports what lies there. */
export function setAside(home: Home, path: string): void {
  mkdirSync(home.damaged, { recursive: true, mode: 0o700 });
  renameSync(path, join(home.damaged, basename(path)));
}
