import { type BirpcReturn, createBirpc } from 'birpc';
import type { GuardParts } from '../../guard/parts.ts';
import type { Connection } from './connection.ts';
import type { ForwarderCalls } from './forwarder.worker.ts';

/** The forwarder's Worker, which starts with a step and can be ended between two. */
export function createForwarderThread(
  { home, store, config }: Pick<GuardParts, 'home' | 'store' | 'config'>,
  connection: Connection,
) {
  const setup = { home, address: store.address, dataKey: store.dataKey, connection };
  let thread: { worker: Worker; calls: BirpcReturn<ForwarderCalls> } | undefined;

  function start() {
    const worker = new Worker(new URL('./forwarder.worker.ts', import.meta.url));
    const calls = createBirpc<ForwarderCalls>(
      {},
      {
        post: (data) => worker.postMessage(data),
        on: (hear) => worker.addEventListener('message', ({ data }) => hear(data)),
        timeout: -1,
      },
    );
    worker.addEventListener('error', ({ message }) => {
      if (thread?.worker === worker) thread = undefined;
      calls.$close(new Error(message));
      worker.terminate();
    });
    return { worker, calls };
  }

  return {
    step(): Promise<boolean> {
      thread ??= start();
      return thread.calls.step(setup, config());
    },
    /** Breaks off a step, and gives the Worker's memory back. */
    async end(): Promise<void> {
      const ending = thread;
      thread = undefined;
      await ending?.calls.close().finally(() => ending.worker.terminate());
    },
  };
}
