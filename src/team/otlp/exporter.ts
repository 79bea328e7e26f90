import type { GuardParts } from '../../guard/parts.ts';
import { log } from '../../home/log.ts';
import { createBell } from '../bell.ts';
import { keepTrying } from '../keep-trying.ts';
import { nextDueAt, pruneSpans, setDue, takeDueSpans } from './span-queue.ts';

const PRUNE_MS = 3600_000;
/** Spans that come due within this time are exported together. */
const GATHER_MS = 500;

/** Exports spans while `[otlp]` is set. Without it nothing is queued, no timer runs, and no library is loaded. */
export function startExporter({
  home,
  store,
  intake,
  config,
}: Pick<GuardParts, 'home' | 'store' | 'intake' | 'config'>) {
  const stopping = new AbortController();
  const queued = createBell(stopping.signal);
  let prunedAt = -Infinity;

  async function exportDue(): Promise<void> {
    const { otlp } = config();
    const dueAt = otlp && (await nextDueAt(store));
    if (!otlp || dueAt === undefined) return void (await queued.wait());
    // After a jump of the clock the wait could pass what a timer can hold, which then fires at once.
    if (dueAt > Date.now()) return void (await queued.wait(Math.min(dueAt - Date.now(), PRUNE_MS) + GATHER_MS));
    if (performance.now() - prunedAt > PRUNE_MS) {
      prunedAt = performance.now();
      const dropped = await pruneSpans(store);
      if (dropped > 0) log(home, `${dropped} spans were not exported within a day, and are dropped.`);
    }
    const spans = await takeDueSpans(store);
    if (spans.length === 0) return;
    try {
      const refused = await (await import('./send-spans.ts')).sendSpans(store, otlp, spans);
      if (refused > 0) log(home, `The collector refused ${refused} span(s) as bad or too large, and they are dropped.`);
    } catch (error) {
      await setDue(store, spans, Date.now());
      throw error;
    }
    await setDue(store, spans, null);
  }

  intake.derive(import.meta.resolve('./span-queue.ts'), () => config().otlp !== undefined);
  intake.stored.subscribe(() => config().otlp && queued.ring());
  const job = keepTrying(exportDue, stopping.signal, (problem) =>
    log(home, `Spans could not be exported, and will be tried again: ${problem}`),
  );
  return {
    async close(): Promise<void> {
      stopping.abort();
      await Promise.race([job.ended, Bun.sleep(GATHER_MS)]);
    },
  };
}
