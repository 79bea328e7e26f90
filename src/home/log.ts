import { appendFileSync, renameSync, statSync } from 'node:fs';
import type { Home } from './home.ts';

/** At this size the log becomes `hookline.log.1`, replacing the one before. */
const MAX_LOG_BYTES = 1024 * 1024;

/** The log is not encrypted: a message names causes, ids and files, and never quotes recorded text. */
export function log(home: Home, message: string): void {
  try {
    if ((statSync(home.log, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) {
      renameSync(home.log, `${home.log}.1`);
      log(
        home,
        `The log reached its limit of 1 MB. ${home.log}.1 has the lines before this one, and older ones are gone.`,
      );
    }
    appendFileSync(home.log, `${new Date().toISOString()} ${message}\n`, { mode: 0o600 });
  } catch {
    // A full or read-only disk must not turn one failure into two.
  }
}
