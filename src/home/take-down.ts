import { writeFileSync } from 'node:fs';
import { endDaemon, readDaemonInfo } from './daemon-info.ts';
import { readTextIfPresent } from './files.ts';
import { createHomeFolders, type Home } from './home.ts';
import { processStartOf } from './processes.ts';

const START_WITHIN_MS = 15_000;

/** Ends the daemon, and keeps hooks from starting another. Returns whether one was running. */
export async function takeDown(home: Home): Promise<boolean> {
  createHomeFolders(home);
  writeFileSync(home.downMarker, '', { mode: 0o600 });
  // One that a hook has just started can be ended only once it has said who it is.
  const starting = Number(readTextIfPresent(home.lastStart));
  const isStarting = () =>
    starting > 0 && readDaemonInfo(home)?.pid !== starting && processStartOf(starting) !== undefined;
  for (const deadline = performance.now() + START_WITHIN_MS; isStarting() && performance.now() < deadline;)
    await Bun.sleep(20);
  const info = readDaemonInfo(home);
  if (info) await endDaemon(info);
  return info !== undefined;
}
