import type { Engine } from '../engine.ts';

/** No write waits longer than this for one piece of bulk work. */
const MAX_WAIT_MS = 2000;

/**
 * SQLite waits for another writer by blocking the thread, which would leave hooks unanswered. So while a Worker holds
 * the file, this thread's writes wait here. If that takes long they fail as in any outage: events stay in the journal,
 * and the guard goes ahead of the store.
 */
export function gated(transact: Engine['transact']): Pick<Engine, 'transact' | 'yieldTo'> {
  let held: Promise<boolean> | undefined;
  let waiting = 0;
  return {
    async transact(work) {
      while (held) {
        waiting++;
        const isFree = await held;
        waiting--;
        if (!isFree) throw Object.assign(new Error('it is busy with data care'), { code: 'SQLITE_BUSY' });
      }
      return transact(work);
    },
    async yieldTo(bulkWork) {
      // Behind all that waited for the last piece, so that a long job starves nobody.
      while (waiting > 0) await new Promise(setImmediate);
      const { promise, resolve } = Promise.withResolvers<boolean>();
      const timer = setTimeout(resolve, MAX_WAIT_MS, false);
      held = promise;
      try {
        await transact(async () => {});
        return await bulkWork();
      } finally {
        held = undefined;
        clearTimeout(timer);
        resolve(true);
      }
    },
  };
}
