import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asText } from '../../model/json.ts';
import { parseObject } from '../../model/parse-object.ts';

const TAIL_BYTES = 1024 * 1024;
const MAX_FILES_TRIED = 5;

function versionIn(line: string): string | undefined {
  try {
    return /^\d+\.\d+\.\d+/.exec(asText(parseObject(line, 'A line').version) ?? '')?.[0];
  } catch {
    // The tail begins inside a line, and the last may be half written.
    return undefined;
  }
}

/** The version that wrote the latest transcript. An editor's extension brings no command that could be asked. */
export async function lastVersionIn(folder: string): Promise<string | undefined> {
  const cwd = join(folder, 'projects');
  if (!existsSync(cwd)) return;
  const latest = [...new Bun.Glob('*/*.jsonl').scanSync({ cwd, absolute: true })]
    .map((path) => Bun.file(path))
    .sort((one, other) => other.lastModified - one.lastModified);
  for (const file of latest.slice(0, MAX_FILES_TRIED)) {
    const tail = await file.slice(Math.max(0, file.size - TAIL_BYTES)).text();
    const version = tail.split('\n').map(versionIn).findLast(Boolean);
    if (version) return version;
  }
}
