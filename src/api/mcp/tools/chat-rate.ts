import { Problem } from '../../../model/problem.ts';
import type { Transaction } from '../../../store/engine.ts';

declare module '../../../store/tables.ts' {
  interface Tables {
    /** When each of a user's chat events of the last minute came. */
    chat_arrivals: { owner: number; at: number };
  }
}

const MAX_EVENTS_PER_MINUTE = 240;
const MINUTE_MS = 60_000;

export class TooManyEvents extends Problem {
  constructor(readonly retryAfterSeconds: number) {
    super(
      'rate_limited',
      `The rate limit is ${MAX_EVENTS_PER_MINUTE} chat events a minute. Retry in ${retryAfterSeconds} seconds.`,
    );
  }
}

/** Runs in the event's own commit, which holds the owner's lock. So the count is exact across replicas. */
export async function countChatEvent(tx: Transaction, owner: number): Promise<void> {
  const now = Date.now();
  await tx.db
    .deleteFrom('chat_arrivals')
    .where('owner', '=', owner)
    // Those from the future came before the clock was set back, and would count until it has caught up.
    .where((eb) => eb('at', '<=', now - MINUTE_MS).or('at', '>', now + MINUTE_MS))
    .execute();
  const { count, oldest } = await tx.db
    .selectFrom('chat_arrivals')
    .select(({ fn }) => [fn.countAll<number>().as('count'), fn.min('at').as('oldest')])
    .where('owner', '=', owner)
    .executeTakeFirstOrThrow();
  if (count >= MAX_EVENTS_PER_MINUTE) throw new TooManyEvents(Math.ceil((oldest + MINUTE_MS - now) / 1000));
  await tx.put('chat_arrivals', [{ owner, at: now }]);
}
