import { type FSWatcher, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../model/problem.ts';

/** Clients make their folders on first use, and people delete and restore them. No watch reports that. */
const CHECK_ROOTS_EVERY_MS = 2000;
/** How often a folder that cannot be watched is read instead. */
const RESCAN_EVERY_MS = 20_000;

interface Watched {
  identity: string;
  watcher?: FSWatcher;
  scannedAt: number;
}

function identityOf(root: string): string | undefined {
  try {
    const stats = statSync(root, { throwIfNoEntry: false });
    return stats && `${stats.dev} ${stats.ino} ${stats.birthtimeMs}`;
  } catch {
    // A folder that cannot be reached is looked for again, like one that is missing.
  }
}

/** Reports each root as soon as it exists, and from then on each path under it that changes. Returns how to stop. */
export function watchFolders(roots: () => string[], onChange: (path: string) => void, warn: (message: string) => void) {
  const watched = new Map<string, Watched>();

  function begin(root: string, identity: string): void {
    const folder: Watched = { identity, scannedAt: performance.now() };
    const giveUp = (error: unknown) => {
      folder.watcher?.close();
      folder.watcher = undefined;
      warn(`Cannot watch ${root} (${messageOf(error)}), so it is read every ${RESCAN_EVERY_MS / 1000} s.`);
    };
    try {
      folder.watcher = watch(root, { recursive: true }, (_, name) => onChange(join(root, name ?? ''))).on(
        'error',
        giveUp,
      );
    } catch (error) {
      giveUp(error);
    }
    watched.set(root, folder);
    onChange(root);
  }

  function check(): void {
    const present = new Map(roots().map((root) => [root, identityOf(root)]));
    for (const [root, folder] of watched) {
      if (present.get(root) !== folder.identity) {
        folder.watcher?.close();
        watched.delete(root);
      } else if (!folder.watcher && performance.now() - folder.scannedAt > RESCAN_EVERY_MS) {
        folder.scannedAt = performance.now();
        onChange(root);
      }
    }
    for (const [root, identity] of present) if (identity && !watched.has(root)) begin(root, identity);
  }

  check();
  const timer = setInterval(check, CHECK_ROOTS_EVERY_MS);
  return () => {
    clearInterval(timer);
    for (const { watcher } of watched.values()) watcher?.close();
  };
}
