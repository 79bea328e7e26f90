// npm, npx and nvm folders move and vanish, so hooks run from a copy in the home: runtime/<version>_<build>_<random>,
// behind the link runtime/current. A copy is whole before the link names it, and never changes afterwards.
import {
  constants,
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { version } from '../../package.json';
import { syncFolder } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { currentRuntime } from '../home/hook-command.ts';
import { MAX_HOLD_SECONDS } from '../model/limits.ts';
import { bundleHook, hasBundledHook } from './bundle-hook.ts';
import { type RuntimeFile, runtimeFiles } from './runtime-files.ts';

const currentName = (home: Home) => (existsSync(currentRuntime(home)) ? readlinkSync(currentRuntime(home)) : undefined);

/** The version that hooks run; undefined when there is no runtime. */
export const runtimeVersion = (home: Home): string | undefined => currentName(home)?.split('_')[0];

const clone = (from: string, to: string) => copyFileSync(from, to, constants.COPYFILE_FICLONE);

function linkOrClone(from: string, to: string): void {
  // Through a link, whoever owns the original could change this user's hooks later.
  const mayLink = [0, process.getuid?.()].includes(statSync(from).uid);
  try {
    (mayLink ? linkSync : clone)(from, to);
  } catch {
    // Another file system, or a file that this user may not link.
    clone(from, to);
  }
}

function place(files: RuntimeFile[], folder: string, put: (from: string, to: string) => void): void {
  for (const parent of new Set(files.map(({ to }) => dirname(join(folder, to))))) {
    mkdirSync(parent, { recursive: true, mode: 0o700 });
  }
  for (const { from, to } of files) put(from, join(folder, to));
}

const holdsAll = (folder: string, files: RuntimeFile[]) =>
  files.every(({ from, to }) => statSync(join(folder, to), { throwIfNoEntry: false })?.size === statSync(from).size);

function switchTo(home: Home, folder: string): void {
  // A held hook still loads code from the copy that it started in, so a copy stays for that long after its last use.
  if (currentName(home)) utimesSync(currentRuntime(home), new Date(), new Date());
  const link = `${folder}.link`;
  symlinkSync(basename(folder), link);
  renameSync(link, currentRuntime(home));
  syncFolder(home.runtime);
  for (const entry of readdirSync(home.runtime, { withFileTypes: true })) {
    const path = join(home.runtime, entry.name);
    const unusedMs = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (entry.isDirectory() && unusedMs > 2 * MAX_HOLD_SECONDS * 1000) rmSync(path, { recursive: true, force: true });
  }
}

/** Makes this build the one that hooks run, unless they run a later version. */
export async function installRuntime(home: Home): Promise<void> {
  const isLater = Bun.semver.order(runtimeVersion(home) ?? version, version) > 0;
  if (isLater) return;
  const { build, own, installed } = runtimeFiles();
  const prefix = `${version}_${build}_`;
  const current = currentRuntime(home);
  if (currentName(home)?.startsWith(prefix) && hasBundledHook(current) && holdsAll(current, [...own, ...installed]))
    return;

  mkdirSync(home.runtime, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(home.runtime, prefix));
  try {
    // Ours are never linked: in a checkout, an editor would write through the link into the running hooks.
    place(own, folder, clone);
    place(installed, folder, linkOrClone);
    await bundleHook(realpathSync(folder));
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  switchTo(home, folder);
}

export function removeRuntime(home: Home): void {
  // The link goes first, so that no hook starts in a half-removed copy.
  rmSync(currentRuntime(home), { force: true });
  rmSync(home.runtime, { recursive: true, force: true });
}
