// Counts of what went wrong where nobody could be told, for `doctor`. Each is a file that grows by a byte.
import { appendFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from './home.ts';

export type Incident = 'queue-full' | 'event-lost' | 'slow-subscriber' | 'unclean-end';

/** After this long without another, they are no longer reported. */
const REPORTED_MS = 7 * 24 * 3600_000;

export const incidentFile = (home: Home, incident: Incident): string => join(home.run, `incident-${incident}`);

export function recentIncidents(home: Home, incident: Incident): { count: number; lastAt: Date } | undefined {
  const stat = statSync(incidentFile(home, incident), { throwIfNoEntry: false });
  // A full disk may have had room for the file and none for its byte.
  if (stat && Date.now() - stat.mtimeMs < REPORTED_MS) return { count: stat.size || 1, lastAt: stat.mtime };
}

export function noteIncident(home: Home, incident: Incident): void {
  try {
    if (!recentIncidents(home, incident)) rmSync(incidentFile(home, incident), { force: true });
    appendFileSync(incidentFile(home, incident), '.', { mode: 0o600 });
  } catch {
    // `doctor` finds a disk that cannot be written by itself.
  }
}
