import { closeSync, fsyncSync, linkSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from '../model/problem.ts';

export const TEMPORARY_SUFFIX = '.tmp';

/** The pid tells whether a file that is found later still has a writer. */
export const temporaryPathFor = (path: string): string => `${path}.${process.pid}${TEMPORARY_SUFFIX}`;

/** The file's text without a byte-order mark, or undefined when there is no such file. */
export function readTextIfPresent(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
}

/** Makes a new or renamed file in this folder survive a power cut. Given a file, it does so for its content. */
export function syncFolder(folder: string): void {
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function publish(path: string, data: string | Uint8Array, mode: number, move: (from: string, to: string) => void) {
  const temporary = temporaryPathFor(path);
  try {
    writeFileSync(temporary, data, { mode, flush: true });
    move(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
  syncFolder(dirname(path));
}

/** Readers see the old content or the new, never a part, also after a crash. */
export function writeAtomically(path: string, data: string | Uint8Array, mode = 0o600): void {
  publish(path, data, mode, renameSync);
}

/** Like `writeAtomically`, but an existing file stays. Of processes that race, one wins. */
export function createAtomically(path: string, data: string | Uint8Array): void {
  try {
    publish(path, data, 0o600, linkSync);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}
