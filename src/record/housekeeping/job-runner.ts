import { codeOf } from '../../model/problem.ts';
import { createTurns } from '../../model/turns.ts';
import { startWorker, type WorkerLink } from '../../model/worker-link.ts';
import { INDEX_DAMAGE } from '../../store/search-index.ts';
import type { HousekeepingCalls, Job, WorkerSetup } from './housekeeping.worker.ts';

/** Runs jobs one after another in a Worker, which it starts when one is due. */
export function createJobRunner(setup: WorkerSetup, clearIndex: () => Promise<void>) {
  let worker: WorkerLink<HousekeepingCalls> | undefined;
  const inTurn = createTurns();

  const endWorker = async (): Promise<void> => worker?.close(worker.calls.close).catch(() => {});

  async function reset(): Promise<void> {
    await endWorker();
    await clearIndex();
  }

  return {
    /** Returns whether the job is done. A damaged index is emptied, and so filled again by the next jobs. */
    run: (jobNow: () => Job): Promise<boolean> =>
      inTurn(async () => {
        if (!worker || worker.hasEnded()) worker = startWorker(new URL('./housekeeping.worker.ts', import.meta.url));
        return worker.calls.perform(setup, jobNow()).catch(async (error) => {
          if (codeOf(error) === INDEX_DAMAGE) await reset();
          throw error;
        });
      }),
    /** Ends the Worker, which gives its memory back. */
    rest: () => inTurn(endWorker),
    reset: () => inTurn(reset),
  };
}
