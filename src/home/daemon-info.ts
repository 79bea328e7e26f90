import { readTextIfPresent, writeAtomically } from './files.ts';
import type { Home } from './home.ts';
import { processStartOf } from './processes.ts';

/** What a daemon leaves for the CLI once it answers requests. */
export interface DaemonInfo {
  pid: number;
  processStart: string | undefined;
  version: string;
  /** The file that it was started with: the daemon's own, or the CLI's for `serve`. */
  entry: string;
  /** The owner's bearer token. */
  token: string;
  url: string | null;
}

export const writeDaemonInfo = (home: Home, info: Omit<DaemonInfo, 'entry'>): void =>
  writeAtomically(home.daemonInfo, JSON.stringify({ ...info, entry: Bun.main }));

/** Undefined unless the process that wrote it still lives. */
export function readDaemonInfo(home: Home): DaemonInfo | undefined {
  const info: DaemonInfo | null = JSON.parse(readTextIfPresent(home.daemonInfo) ?? 'null');
  return info && processStartOf(info.pid) === info.processStart ? info : undefined;
}

export async function daemonAnswers(home: Home, withinMs: number): Promise<boolean> {
  const request = fetch('http://hookline/health', { unix: home.socket, signal: AbortSignal.timeout(withinMs) });
  return (await request.catch(() => undefined))?.ok === true;
}

const STOP_GRACE_MS = 10_000;

/** Asks the daemon to end, and kills it if it does not. Nothing that it acknowledged is lost either way. */
export async function endDaemon(info: DaemonInfo, graceMs = STOP_GRACE_MS): Promise<void> {
  const lives = () => processStartOf(info.pid) === info.processStart;
  for (const [signal, waitMs] of [
    ['SIGTERM', graceMs],
    ['SIGKILL', STOP_GRACE_MS],
  ] as const) {
    if (lives()) process.kill(info.pid, signal);
    for (const deadline = performance.now() + waitMs; lives() && performance.now() < deadline;) await Bun.sleep(10);
  }
}
