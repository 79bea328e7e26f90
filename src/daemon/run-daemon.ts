import { chmodSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { logFault } from '../api/failure.ts';
import { useOneGraphql } from '../api/graphql/one-graphql.ts';
import type { Status } from '../api/services.ts';
import { createHomeFolders, type Environment, type Home } from '../home/home.ts';
import { noteIncident } from '../home/incidents.ts';
import { log } from '../home/log.ts';
import { readStartFailure, type StartFailure } from '../home/spawn-daemon.ts';
import { messageOf } from '../model/problem.ts';
import { startDaemon } from './daemon.ts';
import { lockHome } from './lock.ts';

const SOCKET_CHECK_MS = 5000;

function noteFailure(home: Home, error: unknown): never {
  const failure: StartFailure = { message: messageOf(error), count: (readStartFailure(home)?.count ?? 0) + 1 };
  log(home, `The daemon could not start: ${failure.message}`);
  writeFileSync(home.startFailure, JSON.stringify(failure));
  throw error;
}

/** Resolves on a signal, or when the socket is gone: nobody could reach this daemon, and the next hook starts another. */
function untilToldToEnd(home: Home): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
    setInterval(() => existsSync(home.socket) || resolve(), SOCKET_CHECK_MS).unref();
  });
}

interface Launch {
  onReady?(status: Status): void;
  /** Asked before the store is opened, and again once `down` can find this daemon. */
  isCalledOff?(): boolean;
}

/** Runs until the daemon is told to end. Resolves to false at once when the home has a daemon already. */
export async function runDaemon(home: Home, env: Environment, { onReady, isCalledOff }: Launch): Promise<boolean> {
  process.umask(0o077);
  createHomeFolders(home);
  for (const folder of [home.run, home.data]) chmodSync(folder, 0o700);
  using lock = await lockHome(home);
  if (!lock) return false;
  if (isCalledOff?.()) return true;
  if (existsSync(home.socket)) noteIncident(home, 'unclean-end');
  rmSync(home.socket, { force: true, recursive: true });
  await useOneGraphql();
  const daemon = await startDaemon(home, env).catch((error) => noteFailure(home, error));
  for (const file of [home.startFailure, home.lastStart]) rmSync(file, { force: true });
  process.on('unhandledRejection', (error) => logFault(home, error));
  process.on('uncaughtException', (error) => logFault(home, error));
  const ended = untilToldToEnd(home);
  onReady?.(await daemon.services.status());
  if (!isCalledOff?.()) await ended;
  await daemon.close();
  return true;
}
