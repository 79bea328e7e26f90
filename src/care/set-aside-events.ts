import { readFileSync, rmSync, statSync } from 'node:fs';
import { writeAtomically } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import type { Sealer } from '../privacy/sealer.ts';
import { openFrames, sealFrame } from '../record/frames.ts';
import { waitingFiles } from '../record/queue.ts';

/** Takes these sessions' events out of the files that could not be stored. One that does not open names no session. */
export function dropSetAsideEvents(home: Home, master: Sealer, sessionIds: Set<string>): void {
  for (const path of waitingFiles(home.damaged).filter((path) => statSync(path).isFile())) {
    const { items } = openFrames(master, readFileSync(path));
    const others = items.filter(({ sessionId }) => !sessionIds.has(sessionId));
    if (others.length === items.length) continue;
    if (others.length === 0) rmSync(path);
    else writeAtomically(path, sealFrame(master, others));
  }
}
