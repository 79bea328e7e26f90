import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Home } from '../../home/home.ts';
import { bunCommand, PACKAGE_ROOT } from '../../home/spawn-daemon.ts';

const SOURCE = join(PACKAGE_ROOT, 'src/web');

/** package.json pins every library, so with the sources it names one bundle. */
async function versionOfSources(): Promise<string> {
  const files = (await Array.fromAsync(new Bun.Glob('**').scan({ cwd: SOURCE, absolute: true }))).sort();
  const texts = await Promise.all([...files, join(PACKAGE_ROOT, 'package.json')].map((file) => Bun.file(file).text()));
  return Bun.hash(texts.join()).toString(36);
}

async function build(home: Home): Promise<string> {
  const parent = join(home.run, 'dashboard');
  const folder = join(parent, await versionOfSources());
  if (existsSync(folder)) return folder;
  await mkdir(parent, { recursive: true });
  for (const old of await readdir(parent)) await rm(join(parent, old), { recursive: true, force: true });
  const bundler = Bun.spawn([...bunCommand('src/api/dashboard/bundle.worker.ts'), SOURCE, `${folder}.part`], {
    cwd: PACKAGE_ROOT,
    env: { DO_NOT_TRACK: '1' },
    stdout: 'ignore',
    stderr: 'pipe',
  });
  const [code, complaint] = await Promise.all([bundler.exited, new Response(bundler.stderr).text()]);
  if (code !== 0) throw new Error(`The dashboard could not be built: ${complaint}`);
  await rename(`${folder}.part`, folder);
  return folder;
}

/** Returns a function that gives the folder of the dashboard's files. They are built once for each version, on first use. */
export function lazyBundle(home: Home): () => Promise<string> {
  let folder: Promise<string> | undefined;
  return () => {
    folder ??= build(home).catch((error) => {
      folder = undefined;
      throw error;
    });
    return folder;
  };
}
