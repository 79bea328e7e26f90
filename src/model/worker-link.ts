// Calls in both directions between a thread and its Worker.
import { createBirpc } from 'birpc';
import { codeOf, messageOf } from './problem.ts';

interface Message {
  e?: unknown;
}

/** A cloned error loses its code, which is what tells an outage from a bad record. */
function optionsFor(port: Worker) {
  return {
    post: (message: Message) => port.postMessage(message),
    on: (hear: (message: Message) => void) => port.addEventListener('message', ({ data }) => hear(data)),
    serialize: ({ e, ...rest }: Message) => (e ? { ...rest, e: { message: messageOf(e), code: codeOf(e) } } : rest),
    deserialize: ({ e, ...rest }: Message) => (e ? { ...rest, e: Object.assign(new Error(), e) } : rest),
    timeout: -1,
  };
}

/** When the Worker ends or fails, so do the calls that wait for it. */
export function startWorker<Remote extends object>(script: URL, answers: object = {}) {
  const worker = new Worker(script);
  let hasEnded = false;
  const { post, on, ...options } = optionsFor(worker);
  const calls = createBirpc<Remote, object>(answers, {
    ...options,
    post: (message) => hasEnded || post(message),
    on: (hear) => on((message) => hasEnded || hear(message)),
  });

  function end(reason = 'Hookline is stopping'): void {
    hasEnded = true;
    calls.$close(Object.assign(new Error(reason), { code: 'ECANCELED' }));
    worker.terminate();
  }

  worker.addEventListener('error', ({ message }) => end(message));
  return {
    calls,
    end,
    /** Ends it once `last` is done, which may close what it has open. */
    async close(last: () => Promise<unknown>): Promise<void> {
      if (!hasEnded) await last().finally(() => end());
    },
    hasEnded: () => hasEnded,
  };
}
export type WorkerLink<Remote extends object> = ReturnType<typeof startWorker<Remote>>;

/** The Worker's side. Returns the calls that it can make itself. */
export const answerCalls = <Local extends object, Remote extends object = object>(answers: Local) =>
  createBirpc<Remote, Local>(answers, optionsFor(globalThis as unknown as Worker));
