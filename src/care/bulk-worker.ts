import { messageOf, Problem } from '../model/problem.ts';
import { startWorker } from '../model/worker-link.ts';
import type { Store } from '../store/store.ts';
import type { CareCalls } from './care.worker.ts';

const SUBJECTS_PER_STEP = 500;

/** A Worker with its own connection to the store, for the length of one job. `stopped` ends the job between steps. */
export async function openBulkWorker(store: Store, stopped: AbortSignal) {
  const { calls, end, close } = startWorker<CareCalls>(new URL('./care.worker.ts', import.meta.url));
  await calls.open(store.address, store.dataKey).catch((cause) => {
    end();
    throw new Problem('unavailable', `The store cannot be opened: ${messageOf(cause)}`, { cause });
  });

  async function write<Result>(work: () => Promise<Result>): Promise<Result> {
    if (stopped.aborted) throw new Problem('unavailable', 'Hookline is stopping. Run the command again.');
    return store.yieldTo(work).catch((cause) => {
      throw new Problem('unavailable', `The store cannot be written: ${messageOf(cause)}`, { cause });
    });
  }

  return {
    calls,
    write,
    /** `step` does some of the subjects that it is given, from the first on, and returns a result for each. */
    async inSteps<Subject, Result>(subjects: Subject[], step: (some: Subject[]) => Promise<Result[]>) {
      const results: Result[] = [];
      while (results.length < subjects.length) {
        const some = subjects.slice(results.length, results.length + SUBJECTS_PER_STEP);
        results.push(...(await write(() => step(some))));
        await new Promise(setImmediate);
      }
      return results;
    },
    [Symbol.asyncDispose]: () => close(calls.close),
  };
}
export type BulkWorker = Awaited<ReturnType<typeof openBulkWorker>>;
