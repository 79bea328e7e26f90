// Keeps the store level with the clients' folders: all of them at the start, then each file as it changes.
import { resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { clientFolders } from '../../clients/folders.ts';
import { transcriptFolders } from '../../clients/transcripts.ts';
import type { Config } from '../../home/config.ts';
import type { Environment } from '../../home/home.ts';
import { isWithin } from '../../home/project.ts';
import { CLIENT_NAMES } from '../../model/client.ts';
import type { Destination } from './deliveries.ts';
import { createImporter, type Import } from './importer.ts';
import type { Progress } from './progress.ts';
import { watchFolders } from './watch.ts';

/** A client writes several lines in a burst. */
const GATHER_MS = 40;
const RETRY_MS = 30_000;
const MAX_REMEMBERED_IMPORTS = 20;
const MAX_REMEMBERED_FAILURES = 1000;

export function createFollower(destination: Destination, config: () => Config, env: Environment) {
  const importer = createImporter(destination, config);
  const imports = new LRUCache<number, Import>({ max: MAX_REMEMBERED_IMPORTS });
  /** Files that could not be read or stored, with the reason. They are tried again until that works. */
  const failures = new LRUCache<string, string>({ max: MAX_REMEMBERED_FAILURES });
  const changed = new Set<string>();
  let gathering: Timer | undefined;
  let retrying: Timer | undefined;
  let stopWatching: (() => void) | undefined;

  const roots = () =>
    CLIENT_NAMES.flatMap((client) =>
      clientFolders(client, config(), env).flatMap((home) => transcriptFolders(client, home)),
    );

  async function follow(paths: string[]): Promise<void> {
    const { failures: failed } = await importer.start(paths, false).finished;
    if (!stopWatching) return;
    for (const { file, reason } of failed)
      if (failures.get(file) !== reason) destination.warn(`Could not import ${file}: ${reason}`);
    for (const path of paths) failures.delete(path);
    for (const { file, reason } of failed) failures.set(file, reason);
    if (failures.size === 0) return;
    retrying ??= setTimeout(() => {
      retrying = undefined;
      for (const file of failures.keys()) onChange(file);
    }, RETRY_MS);
  }

  function gather(): void {
    gathering ??= setTimeout(async () => {
      const paths = [...changed];
      changed.clear();
      // A whole folder can take long, and must not hold up the files that change meanwhile.
      const reading = follow(paths);
      if (!roots().some((root) => paths.includes(root))) await reading;
      gathering = undefined;
      if (changed.size > 0 && stopWatching) gather();
    }, GATHER_MS);
  }

  function onChange(path: string): void {
    changed.add(path);
    gather();
  }

  return {
    /** Catches up with the clients' folders, and follows them until `close`. */
    watch(): void {
      stopWatching ??= watchFolders(roots, onChange, destination.warn);
    },
    /** Reads one file now, if it is among those that are followed. */
    async catchUp(path: string): Promise<void> {
      if (stopWatching && roots().some((root) => isWithin(resolve(path), root))) await follow([path]);
    },
    /** Reads these absolute paths. */
    import(paths: string[], withClientFolders: boolean): Import {
      const started = importer.start(withClientFolders ? [...paths, ...roots()] : paths, true);
      imports.set(started.progress.id, started);
      return started;
    },
    importById: (id: number): Import | undefined => imports.get(id),
    running: (): Progress[] => importer.running(),
    failures: () => [...failures.entries()].map(([file, reason]) => ({ file, reason })),
    /** Files that are not stored yet. A folder that is still being listed counts as one. */
    backlog: (): number =>
      importer.running().reduce((sum, { files, filesRead }) => sum + Math.max(1, files - filesRead), changed.size),
    async close(): Promise<void> {
      stopWatching?.();
      stopWatching = undefined;
      clearTimeout(gathering);
      clearTimeout(retrying);
      await importer.close();
    },
  };
}
export type Follower = ReturnType<typeof createFollower>;
