import { sql } from 'kysely';
import type { Store } from '../store/store.ts';

const LOOK_EVERY_MS = 10_000;
/** A daemon that used less CPU than this between two looks is at rest. */
const RESTING_CPU_MICROSECONDS = 100_000;
const SMALL_ENOUGH_BYTES = 90e6;
/** Shedding makes the next requests slower, so it is repeated only when there is this much more to gain. */
const WORTH_IT_BYTES = 10e6;

/** After an import or a busy dashboard, gives back the garbage, compiled code and cached pages that they left. */
export function shedMemoryAtRest(store: Store, onError: (error: unknown) => void) {
  let cpu = process.cpuUsage();
  let smallest = 0;
  let hasJustShed = false;

  async function look(): Promise<void> {
    const { user, system } = process.cpuUsage(cpu);
    const { rss } = process.memoryUsage;
    smallest = hasJustShed ? rss() : Math.min(smallest, rss());
    hasJustShed =
      user + system < RESTING_CPU_MICROSECONDS && rss() > Math.max(SMALL_ENOUGH_BYTES, smallest + WORTH_IT_BYTES);
    cpu = process.cpuUsage();
    if (!hasJustShed) return;
    if (!store.shared) await sql`pragma shrink_memory`.execute(store.db);
    Bun.gc(true);
    Bun.shrink();
  }

  const timer = setInterval(() => look().catch(onError), LOOK_EVERY_MS);
  return { close: () => clearInterval(timer) };
}
