// Which files a runtime holds: Bun, this package, and the packages that it needs, wherever npm or pnpm put them.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Problem } from '../model/problem.ts';

export interface RuntimeFile {
  from: string;
  /** From the runtime's folder. */
  to: string;
}

interface Manifest {
  version: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
}

const PACKAGE_ROOT = join(import.meta.dir, '../..');
const OWN_FILES = ['bin/*', 'src/**', '{package,tsconfig}.json', 'bunfig.toml'];
const NEVER_RUN = /(^|\/)node_modules\/|\.(d\.[cm]?ts|test\.tsx?|map)$|(^|\/)(readme|changelog)\.md$/i;

const manifestOf = (folder: string): Manifest => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

const filesIn = (folder: string, pattern: string, place: string): RuntimeFile[] =>
  [...new Bun.Glob(pattern).scanSync(folder)]
    .filter((file) => !NEVER_RUN.test(file))
    .sort()
    .map((file) => ({ from: join(folder, file), to: join(place, file) }));

/** The places where an import of this package is looked for, nearest first. */
function placesToLook(folder: string, name: string): string[] {
  const place = join(folder, 'node_modules', name);
  return folder === dirname(folder) ? [place] : [place, ...placesToLook(dirname(folder), name)];
}

function dependenciesOf(folder: string): [name: string, folder: string, isPeer: boolean][] {
  const { dependencies = {}, optionalDependencies, peerDependencies = {}, peerDependenciesMeta } = manifestOf(folder);
  const peers = Object.keys(peerDependencies).filter((name) => !peerDependenciesMeta?.[name]?.optional);
  // Our own optional packages are the builds of Bun, and the one that runs is taken by itself.
  const optional = folder === PACKAGE_ROOT ? [] : Object.keys(optionalDependencies ?? {});
  return [...Object.keys(dependencies), ...peers, ...optional].flatMap((name) => {
    const found = placesToLook(folder, name).find((place) => existsSync(place));
    if (found) return [[name, realpathSync(found), peers.includes(name)]];
    if (peers.includes(name) || optional.includes(name)) return [];
    throw new Problem(
      'unavailable',
      `The package ${name} is missing beside ${folder}. Install Hookline again with npm.`,
    );
  });
}

/** From each place in the runtime to the package's folder. A package is nested only where another version hides it. */
function placePackages(): Map<string, string> {
  const placed = new Map([['.', PACKAGE_ROOT]]);
  for (const [place, folder] of placed) {
    for (const [name, source, isPeer] of dependenciesOf(folder)) {
      const visible = placesToLook(place, name).find((candidate) => placed.has(candidate));
      if (!visible) placed.set(join('node_modules', name), source);
      // A peer must be the very copy that the package's user has: two copies of graphql refuse each other's objects.
      else if (!isPeer && placed.get(visible) !== source) placed.set(join(place, 'node_modules', name), source);
    }
  }
  placed.delete('.');
  return placed;
}

/** `build` differs whenever the code does, also between two checkouts of one version. */
export function runtimeFiles() {
  const packages = [...placePackages()];
  const own = OWN_FILES.flatMap((pattern) => filesIn(PACKAGE_ROOT, pattern, '.'));
  const hash = new Bun.CryptoHasher('sha256').update(Bun.version);
  for (const { from, to } of own) hash.update(to).update(readFileSync(from));
  for (const [place, folder] of packages) hash.update(`${place}@${manifestOf(folder).version}`);
  return {
    build: hash.digest('hex').slice(0, 12),
    own,
    installed: [
      { from: process.execPath, to: 'bun' },
      ...packages.flatMap(([place, folder]) => filesIn(folder, '**', place)),
    ],
  };
}
