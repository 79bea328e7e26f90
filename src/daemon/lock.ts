import { Database } from 'bun:sqlite';
import { daemonAnswers, endDaemon, readDaemonInfo } from '../home/daemon-info.ts';
import type { Home } from '../home/home.ts';
import { log } from '../home/log.ts';
import { codeOf, Problem } from '../model/problem.ts';

/** A daemon that gives no answer for this long is taken for hung. */
const HUNG_AFTER_MS = 10_000;
/** One that is starting may be migrating a large store. */
const MAX_WAIT_MS = 120_000;

/** SQLite's file lock, because the system lets go of it however the process ends. */
function tryLock(home: Home): Disposable | undefined {
  const lock = new Database(home.lock, { create: true });
  try {
    lock.run('pragma journal_mode = off');
    lock.run('begin exclusive');
    return { [Symbol.dispose]: () => lock.close() };
  } catch (error) {
    lock.close();
    if (codeOf(error) !== 'SQLITE_BUSY') throw error;
  }
}

/** One daemon per home. Undefined when another one holds the home and answers; a hung one is replaced. */
export async function lockHome(home: Home): Promise<Disposable | undefined> {
  const start = performance.now();
  let silent: { pid?: number; since: number } = { since: start };
  while (performance.now() - start < MAX_WAIT_MS) {
    const lock = tryLock(home);
    if (lock) return lock;
    const holder = readDaemonInfo(home);
    if (holder && (await daemonAnswers(home, 2000))) return undefined;
    if (silent.pid !== holder?.pid) silent = { pid: holder?.pid, since: performance.now() };
    if (holder && performance.now() - silent.since > HUNG_AFTER_MS) {
      log(home, `The daemon with pid ${holder.pid} does not answer, and is replaced.`);
      await endDaemon(holder, 0);
    }
    await Bun.sleep(20 + Math.random() * 30);
  }
  throw new Problem('unavailable', `Another process holds ${home.lock} and does not answer.`);
}

/** For a command that needs the home to itself: ends each daemon that holds it. */
export async function seizeHome(home: Home): Promise<Disposable> {
  for (const deadline = performance.now() + MAX_WAIT_MS; performance.now() < deadline; await Bun.sleep(20)) {
    const holder = readDaemonInfo(home);
    if (holder) await endDaemon(holder);
    const lock = tryLock(home);
    if (lock) return lock;
  }
  throw new Problem('unavailable', `Another process holds ${home.lock} and does not let go.`);
}
