// Holds the layering in docs/architecture.md: a part imports only from the parts before it.
import { dirname, join, relative } from 'node:path';

const PARTS = [
  'model',
  'home',
  'privacy',
  'clients',
  'store',
  'record',
  'query',
  'guard',
  'contract',
  'setup',
  'care',
  'team',
  'api',
  'daemon',
  'hook',
  'cli',
  'web',
];
const RELATIVE_IMPORT = /(import type [^;]*?)?(?:from |import\(|import )'(\.[^']+)'/g;

const source = join(import.meta.dir, '../src');
const partOf = (file: string) => relative(source, file).split('/')[0] ?? '';

function problemWith(importer: string, imported: string, isTypeOnly: boolean): string | undefined {
  const [from, to] = [partOf(importer), partOf(imported)];
  if (from === to || imported.endsWith('/package.json')) return;
  if (!PARTS.includes(to) || PARTS.indexOf(to) > PARTS.indexOf(from)) return `${from}/ may not import from ${to}/`;
  if (from === 'web' && !isTypeOnly) return 'web/ may import only types from other parts';
}

for await (const file of new Bun.Glob('**/*.{ts,tsx}').scan({ cwd: source, absolute: true })) {
  if (file.endsWith('.test.ts')) continue;
  for (const [, typeOnly, path = ''] of (await Bun.file(file).text()).matchAll(RELATIVE_IMPORT)) {
    const problem = problemWith(file, join(dirname(file), path), typeOnly !== undefined);
    if (!problem) continue;
    console.error(`src/${relative(source, file)} imports ${path}: ${problem}`);
    process.exitCode = 1;
  }
}
