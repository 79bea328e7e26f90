import { noteIncident } from '../../home/incidents.ts';
import type { Unsubscribe } from '../../model/channel.ts';
import { Problem } from '../../model/problem.ts';
import type { Context } from './context.ts';

const MAX_UNREAD_MESSAGES = 10_000;
const RECHECK_MS = 1000;

/** A subscription's source. A subscriber that falls too far behind is told so and dropped, and holds no more memory. */
export function feed<Message>(
  context: Context,
  listen: (push: (message: Message) => void) => Unsubscribe,
): AsyncIterableIterator<Message> {
  const unread: Message[] = [];
  let state: 'open' | 'overrun' | 'closed' = 'open';
  let checkedAt = 0;
  let wake = () => {};
  const unsubscribe = listen((message) => {
    if (unread.push(message) > MAX_UNREAD_MESSAGES) end('overrun');
    wake();
  });

  function end(reason: typeof state): void {
    if (reason === 'overrun') noteIncident(context.services.home, 'slow-subscriber');
    state = reason;
    unread.length = 0;
    unsubscribe();
    wake();
  }

  return {
    async next() {
      const isNewBurst = unread.length === 0 || performance.now() - checkedAt > RECHECK_MS;
      while (state === 'open' && unread.length === 0) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      if (state === 'overrun') {
        throw new Problem('too_large', `The subscriber fell more than ${MAX_UNREAD_MESSAGES} messages behind.`);
      }
      if (state === 'open' && isNewBurst) {
        checkedAt = performance.now();
        await context.recheck().catch((error) => {
          end('closed');
          throw error;
        });
      }
      context.rows = 0;
      context.characters = 0;
      context.sessions.clear();
      for (const cache of Object.values(context.blocks ?? {})) cache.clear();
      return state === 'closed' ? { done: true, value: undefined } : { done: false, value: unread.shift() as Message };
    },
    async return() {
      end('closed');
      return { done: true, value: undefined };
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
