import type { GuardParts } from '../../guard/parts.ts';
import { startWorker } from '../../record/worker-calls.ts';
import type { Connection } from './connection.ts';
import type { ForwarderCalls } from './forwarder.worker.ts';

/** The forwarder's Worker, which starts with a step and can be ended between two. */
export function createForwarderThread(
  { home, store, config }: Pick<GuardParts, 'home' | 'store' | 'config'>,
  connection: Connection,
) {
  const setup = { home, address: store.address, dataKey: store.dataKey, connection };
  let thread: ReturnType<typeof startWorker<ForwarderCalls>> | undefined;

  return {
    step(): Promise<boolean> {
      if (!thread || thread.calls.$closed) thread = startWorker(new URL('./forwarder.worker.ts', import.meta.url));
      return thread.calls.step(setup, config());
    },
    /** Breaks off a step, and gives the Worker's memory back. */
    async end(): Promise<void> {
      const ending = thread;
      thread = undefined;
      if (ending && !ending.calls.$closed) await ending.calls.close().finally(() => ending.worker.terminate());
    },
  };
}
