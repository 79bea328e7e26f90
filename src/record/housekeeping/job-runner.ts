import { createTurns } from '../../model/turns.ts';
import type { Job, Outcome, WorkerSetup } from './housekeeping.worker.ts';

/** Runs jobs one after another in a Worker, which it starts when one is due. */
export function createJobRunner(setup: WorkerSetup, clearIndex: () => Promise<void>) {
  let worker: Worker | undefined;
  const inTurn = createTurns();

  function send(job: Job): Promise<Outcome> {
    worker ??= new Worker(new URL('./housekeeping.worker.ts', import.meta.url));
    const { promise, resolve } = Promise.withResolvers<Outcome>();
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => {
      worker?.terminate();
      worker = undefined;
      resolve({ error: message, isIndexDamaged: false });
    };
    worker.postMessage({ setup, job });
    return promise;
  }

  async function endWorker(): Promise<void> {
    if (!worker) return;
    await send({ kind: 'close' });
    worker?.terminate();
    worker = undefined;
  }

  async function reset(): Promise<void> {
    await endWorker();
    await clearIndex();
  }

  return {
    /** Returns whether the job is done. A damaged index is emptied, and so filled again by the next jobs. */
    run: (jobNow: () => Job): Promise<boolean> =>
      inTurn(async () => {
        const outcome = await send(jobNow());
        if ('isDone' in outcome) return outcome.isDone;
        if (outcome.isIndexDamaged) await reset();
        throw new Error(outcome.error);
      }),
    /** Ends the Worker, which gives its memory back. */
    rest: () => inTurn(endWorker),
    reset: () => inTurn(reset),
  };
}
