import type { Engine } from '../engine.ts';

/** No write waits longer than this for one piece of bulk work. */
const MAX_WAIT_MS = 2000;

/**
 * SQLite waits for another writer by blocking the thread, which would leave hooks unanswered. So while a Worker holds
 * the file, other writes wait here, in the order that they came. If that takes long they fail as in any outage: events
 * stay in the journal, and the guard goes ahead of the store.
 */
export function gated(transact: Engine['transact']): Pick<Engine, 'transact' | 'yieldTo'> {
  let held: Promise<boolean> | undefined;
  const running = new Set<Promise<unknown>>();

  async function whenFree<Result>(start: () => Promise<Result>): Promise<Result> {
    while (held) {
      if (!(await held)) throw Object.assign(new Error('it is busy with bulk work'), { code: 'SQLITE_BUSY' });
    }
    return start();
  }

  async function hold<Result>(bulkWork: () => Promise<Result>): Promise<Result> {
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const timer = setTimeout(resolve, MAX_WAIT_MS, false);
    held = promise;
    try {
      await Promise.allSettled(running);
      return await bulkWork();
    } finally {
      held = undefined;
      clearTimeout(timer);
      resolve(true);
    }
  }

  return {
    transact: (work) =>
      whenFree(() => {
        const result = transact(work).finally(() => running.delete(result));
        running.add(result);
        return result;
      }),
    yieldTo: (bulkWork) => whenFree(() => hold(bulkWork)),
  };
}
