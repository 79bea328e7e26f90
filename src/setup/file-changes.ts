// Install and uninstall first plan every change as text. So `--dry-run` shows exactly what would be written, and a
// file that cannot be edited is found before any is touched.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { readUserFile, writeUserFile } from '../home/user-files.ts';
import { Problem } from '../model/problem.ts';

/** Undefined stands for no file. */
export interface FileChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

export function planChange(path: string, edit: (text: string | undefined) => string | undefined): FileChange {
  const before = readUserFile(path);
  try {
    return { path, before, after: edit(before) };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    throw new Problem(error.kind, `${path}, ${error.message}. Nothing was changed.`);
  }
}

export const isChange = ({ before, after }: FileChange): boolean => before !== after;

export function applyChange(change: FileChange): void {
  const now = readUserFile(change.path);
  // Two folders may link to one file.
  if (!isChange(change) || now === change.after) return;
  // A running client writes its own settings too.
  if (now !== change.before) {
    throw new Problem('conflict', `${change.path} was changed by another program meanwhile. Run the command again.`);
  }
  writeUserFile(change.path, change.after);
}

export function diffOf({ path, before, after }: FileChange): string {
  const nameOf = (text: string | undefined) => (text === undefined ? '/dev/null' : path);
  return createTwoFilesPatch(nameOf(before), nameOf(after), before ?? '', after ?? '', undefined, undefined, {
    headerOptions: FILE_HEADERS_ONLY,
  });
}
