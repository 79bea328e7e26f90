// Text for generated sessions: the source and the docs of this package's dependencies. Repeated templates would flatter
// compression and caches.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Random } from './random.ts';

const MODULES = join(import.meta.dir, '../../node_modules');
const MAX_MEAN_LINE_BYTES = 100;

function read(pattern: string): Buffer {
  const seen = new Set<string>();
  const files = [...new Bun.Glob(pattern).scanSync(MODULES)].sort().flatMap((path) => {
    const bytes = readFileSync(join(MODULES, path));
    const isMinified = bytes.length / bytes.toString('latin1').split('\n').length > MAX_MEAN_LINE_BYTES;
    // Packages ship the same module in several formats.
    const module = path.replace(/\/(esm|cjs|dist|lib|src|build)(?=\/)/g, '').replace(/\.[cm]?[jt]s$/, '');
    return isMinified || seen.size === seen.add(module).size ? [] : [bytes];
  });
  return Buffer.concat(files);
}

let corpus: { code: Buffer; prose: Buffer } | undefined;

/** About this many bytes, from the start of a line. */
export function textOf(kind: 'code' | 'prose', bytes: number, random: Random): string {
  corpus ??= { code: read('**/*.{js,mjs,ts}'), prose: read('**/*.md') };
  const start = corpus[kind].indexOf(10, random.below(corpus[kind].length - bytes - 4096)) + 1;
  return corpus[kind].toString('utf8', start, start + bytes);
}
