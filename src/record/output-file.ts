import { closeSync, constants, fstatSync, openSync, readSync, realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isWithin } from '../home/project.ts';
import type { Item } from '../model/item.ts';
import { MAX_BODY_BYTES } from '../model/limits.ts';
import type { Redactor } from '../privacy/redactor.ts';

function liesInside(realPath: string, folder: string): boolean {
  try {
    return isWithin(realPath, realpathSync(folder));
  } catch {
    return false;
  }
}

/**
 * A large tool output as an item; undefined when it is gone or lies elsewhere. A payload can name any path, so it is
 * read only when, with all links followed, it is a plain file in a `tool-results` folder inside one of `folders`.
 */
export function readOutputFile(path: string, folders: string[], redactor: Redactor, at: number): Item | undefined {
  let descriptor: number | undefined;
  try {
    const realPath = realpathSync(path);
    if (basename(dirname(realPath)) !== 'tool-results' || !folders.some((folder) => liesInside(realPath, folder)))
      return;
    descriptor = openSync(realPath, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stat = fstatSync(descriptor);
    if (!stat.isFile()) return;
    const bytes = Buffer.allocUnsafe(Math.min(stat.size, MAX_BODY_BYTES));
    const body = redactor.text(bytes.toString('utf8', 0, readSync(descriptor, bytes)));
    return {
      kind: 'file',
      name: basename(path),
      at,
      meta: stat.size > bytes.length ? { cutFrom: stat.size } : undefined,
      body,
    };
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
