import { existsSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryPathFor } from '../../home/files.ts';
import { codeOf, messageOf } from '../../model/problem.ts';
import { type Check, ok, problem, type Verdict, warning } from '../check.ts';

/** Too little for a commit, though a small file may still fit. */
const FULL_BYTES = 1024 * 1024;
const LOW_BYTES = 100 * 1024 * 1024;
const LOSS = 'Agents go on, but their events are not recorded.';

const full = (folder: string) =>
  problem(`The disk of ${folder} is full. ${LOSS}`, 'Free some room. Recording then goes on by itself.');

function tryWriting(folder: string): Verdict | undefined {
  const probe = temporaryPathFor(join(folder, 'doctor'));
  try {
    try {
      writeFileSync(probe, Buffer.alloc(4096), { mode: 0o600, flush: true });
    } finally {
      if (existsSync(probe)) rmSync(probe);
    }
  } catch (error) {
    const code = codeOf(error);
    if (code === 'ENOSPC' || code === 'EDQUOT') return full(folder);
    const cause = code === 'EROFS' || code === 'EACCES' ? 'is read-only' : `cannot be written (${messageOf(error)})`;
    return problem(`${folder} ${cause}. ${LOSS}`, 'Make it writable for your user again.');
  }
}

export const check: Check = ({ home }) => {
  const folders = [home.data, home.queue, home.journal, home.run, home.root].filter(existsSync);
  const failure = folders.values().map(tryWriting).find(Boolean);
  if (failure || !folders[0]) return failure ? [failure] : [];
  const { bavail, bsize } = statfsSync(folders[0]);
  if (bavail * bsize < FULL_BYTES) return [full(folders[0])];
  const room = `The disk of ${folders[0]} has ${Math.floor((bavail * bsize) / 1e6).toLocaleString('en')} MB free.`;
  return [bavail * bsize < LOW_BYTES ? warning(room, 'Free some room before it runs out.') : ok(room)];
};
