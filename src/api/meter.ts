import type { Ledger } from '../guard/ledger.ts';
import type { Intake } from '../record/intake.ts';

type Handler = (request: Request) => Response | Promise<Response>;
type Observer = (path: string, status: number, seconds: number) => void;

/** Counts from the daemon's start, without the metrics library. Requests are timed only once someone scrapes. */
export function createMeter(intake: Intake, ledger: Ledger) {
  const items = new Map<string, number>();
  const decisions = new Map<string, number>();
  const count = (counts: Map<string, number>, name: string) => counts.set(name, (counts.get(name) ?? 0) + 1);
  let observe: Observer | undefined;
  intake.stored.subscribe(({ placed }) => {
    for (const { record } of placed) count(items, record.item.kind);
  });
  ledger.listen((_, change) => change.kind === 'decision' && count(decisions, change.decision.action));

  async function time(handler: Handler, request: Request): Promise<Response> {
    const [start, path] = [performance.now(), new URL(request.url).pathname];
    const response = await handler(request);
    observe?.(path, response.status, (performance.now() - start) / 1000);
    return response;
  }

  return {
    items,
    decisions,
    onRequest(observer: Observer): void {
      observe = observer;
    },
    timed:
      (handler: Handler): Handler =>
      (request) =>
        observe ? time(handler, request) : handler(request),
  };
}
export type Meter = ReturnType<typeof createMeter>;
