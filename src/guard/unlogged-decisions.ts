/** Decisions that a hook made alone. They wait here, with no need of the key, until a daemon logs them. */
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { newEventId } from '../model/hook-event.ts';
import { setAside, waitingFiles } from '../record/queue.ts';
import type { Decision } from './outcome.ts';

const folderIn = (home: Home) => join(home.guard, 'decisions');

export function leaveDecisions(home: Home, decisions: Decision[]): void {
  mkdirSync(folderIn(home), { recursive: true, mode: 0o700 });
  writeAtomically(join(folderIn(home), newEventId(Date.now())), JSON.stringify(decisions));
}

export async function collectDecisions(home: Home, take: (decisions: Decision[]) => Promise<void>): Promise<void> {
  for (const path of waitingFiles(folderIn(home))) {
    const decisions: Decision[] | undefined = await Promise.try(() => JSON.parse(readFileSync(path, 'utf8'))).catch(
      () => undefined,
    );
    if (Array.isArray(decisions)) await take(decisions);
    else setAside(home, path);
    rmSync(path, { force: true });
  }
}
