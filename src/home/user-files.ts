// Files that belong to the user, such as a client's settings. A link stays a link, and the mode and owner stay too.
import { isUtf8 } from 'node:buffer';
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Problem } from '../model/problem.ts';
import { writeAtomically } from './files.ts';

/** Where a write must go. A link may point to a file that is not there yet. */
function targetOf(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  if (!lstatSync(path, { throwIfNoEntry: false })) return path;
  return targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

/** The exact text, a byte-order mark included; undefined when there is no such file. */
export function readUserFile(path: string): string | undefined {
  if (!existsSync(path)) return;
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new Problem('invalid', `${path} is not UTF-8 text. Save it as UTF-8.`);
  return bytes.toString();
}

/** Renaming over a read-only file would succeed, against its owner's wish. */
export function requireWritable(path: string): void {
  try {
    if (existsSync(path)) accessSync(path, constants.W_OK);
  } catch {
    throw new Problem('forbidden', `${path} is read-only. Make it writable, or apply the diff of --dry-run yourself.`);
  }
}

/** Replaces the text, or with undefined removes the file. */
export function writeUserFile(path: string, text: string | undefined): void {
  const target = targetOf(path);
  const before = statSync(target, { throwIfNoEntry: false });
  requireWritable(path);
  if (text === undefined) {
    rmSync(target, { force: true });
    return;
  }
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  writeAtomically(target, text);
  if (!before) return;
  if (process.getuid?.() === 0) chownSync(target, before.uid, before.gid);
  chmodSync(target, before.mode);
}

export function editUserFile(path: string, edit: (text: string | undefined) => string | undefined): void {
  const before = readUserFile(path);
  const after = edit(before);
  if (after !== before) writeUserFile(path, after);
}
