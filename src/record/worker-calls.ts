import { createBirpc } from 'birpc';

declare const self: Worker;

/** Starts a Worker that runs `answerCalls`. If it fails it is ended, and the calls that are open reject. */
export function startWorker<Calls extends object>(url: URL) {
  const worker = new Worker(url);
  const calls = createBirpc<Calls, object>(
    {},
    {
      post: (data) => worker.postMessage(data),
      on: (hear) => worker.addEventListener('message', ({ data }) => hear(data)),
      timeout: -1,
    },
  );
  worker.addEventListener('error', ({ message }) => {
    calls.$close(new Error(message));
    worker.terminate();
  });
  return { worker, calls };
}

export function answerCalls(calls: object): void {
  createBirpc(calls, {
    post: (data) => self.postMessage(data),
    on: (hear) => self.addEventListener('message', ({ data }) => hear(data)),
  });
}
