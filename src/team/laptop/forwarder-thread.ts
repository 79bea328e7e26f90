import type { GuardParts } from '../../guard/parts.ts';
import { startWorker, type WorkerLink } from '../../model/worker-link.ts';
import type { Connection } from './connection.ts';
import type { ForwarderCalls } from './forwarder.worker.ts';

/** The forwarder's Worker, which starts with a step and can be ended between two. */
export function createForwarderThread(
  { home, store, config }: Pick<GuardParts, 'home' | 'store' | 'config'>,
  connection: Connection,
) {
  const setup = { home, address: store.address, dataKey: store.dataKey, connection };
  let thread: WorkerLink<ForwarderCalls> | undefined;

  return {
    step(): Promise<boolean> {
      if (!thread || thread.hasEnded()) thread = startWorker(new URL('./forwarder.worker.ts', import.meta.url));
      return thread.calls.step(setup, config());
    },
    /** Breaks off a step, and gives the Worker's memory back. */
    async end(): Promise<void> {
      const ending = thread;
      thread = undefined;
      await ending?.close(ending.calls.close);
    },
  };
}
