import { Database } from 'bun:sqlite';

/** Other writers wait during a step, so it is kept to a few milliseconds. */
const PAGES_PER_STEP = 256;
const PAUSE_MS = 2;
const BUSY_TIMEOUT_MS = 50;
const REWRITE_TIMEOUT_MS = 30_000;

const isBusy = (error: unknown): boolean => String((error as { code?: string }).code).startsWith('SQLITE_BUSY');

/** Shrinks the file by its free pages and empties its log. It gives way to other writers, and goes on next time. */
export async function releaseSpace(path: string): Promise<void> {
  using database = new Database(path, { readwrite: true });
  database.run(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}`);
  try {
    const [free] = database.query('pragma freelist_count').values().flat();
    for (let left = Number(free); left > 0; left -= PAGES_PER_STEP) {
      database.run(`pragma incremental_vacuum(${PAGES_PER_STEP})`);
      await Bun.sleep(PAUSE_MS);
    }
    // The first does the copying, and holds up no writer.
    database.run('pragma wal_checkpoint(passive)');
    database.run('pragma wal_checkpoint(truncate)');
  } catch (error) {
    if (!isBusy(error)) throw error;
  }
}

/** Leaves nothing of a deleted row: only a vacuum also clears the unused room within pages. It holds up all writers. */
export function rewriteFile(path: string): void {
  using database = new Database(path, { readwrite: true });
  database.run(`pragma busy_timeout = ${REWRITE_TIMEOUT_MS}; pragma synchronous = full; vacuum`);
  // While another connection checkpoints, this fails at once, whatever the timeout.
  const deadline = performance.now() + REWRITE_TIMEOUT_MS;
  while (database.query('pragma wal_checkpoint(truncate)').values()[0]?.[0] !== 0) {
    if (performance.now() > deadline) throw new Error('Another program is reading the store, such as a backup.');
    Bun.sleepSync(BUSY_TIMEOUT_MS);
  }
}
