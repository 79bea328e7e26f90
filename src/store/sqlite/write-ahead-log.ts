import { closeSync, fdatasync, openSync } from 'node:fs';
import { promisify } from 'node:util';

const syncData = promisify(fdatasync);

/**
 * SQLite would sync a commit on the thread that made it, and hooks would wait. Its log is one file for as long as a
 * connection is open, and bears no locks, so it can be synced through a descriptor of our own.
 */
export function writeAheadLogOf(databasePath: string) {
  let descriptor: number | undefined;
  let syncing: Promise<unknown> = Promise.resolve();
  return {
    sync(): Promise<void> {
      descriptor ??= openSync(`${databasePath}-wal`, 'r+');
      const synced = syncData(descriptor);
      syncing = Promise.allSettled([syncing, synced]).then(() => {});
      return synced;
    },
    async close(): Promise<void> {
      await syncing;
      if (descriptor !== undefined) closeSync(descriptor);
      descriptor = undefined;
    },
  };
}
