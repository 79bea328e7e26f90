import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { requireAdmin, viewerOf } from '../query/access.ts';
import { LOCAL_OWNER } from '../store/store.ts';
import type { Caller } from './credentials.ts';
import type { Services } from './services.ts';

/** Any other path counts as `other`, so that no request can add a label. */
const ROUTE = /^\/(hook|graphql|mcp|status|health|metrics|team\/(hello|records|reports|orders|forget))$/;
const BUCKETS_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];

/** `GET /metrics`: this daemon's own figures. No label names a user, a project or a session. */
export function createMetrics({ store, meter, status }: Services) {
  const registry = new Registry();
  const registers = [registry];
  const gauge = (name: string, help: string, ...labelNames: string[]) =>
    new Gauge({ name, help, labelNames, registers });
  const counter = (name: string, help: string, label: string, read: () => Iterable<[string, number]>) =>
    new Counter({
      name,
      help,
      labelNames: [label],
      registers,
      collect() {
        this.reset();
        for (const [value, count] of read()) this.inc({ [label]: value }, count);
      },
    });

  counter('hookline_items_stored_total', 'Items that this daemon stored.', 'kind', () => meter.items);
  counter('hookline_guard_decisions_total', "Lines added to the guard's log.", 'action', () => meter.decisions);
  counter('process_cpu_seconds_total', 'CPU time.', 'mode', () =>
    Object.entries(process.cpuUsage()).map(([mode, microseconds]) => [mode, microseconds / 1e6]),
  );
  const requests = new Histogram({
    name: 'hookline_request_duration_seconds',
    help: 'The time until a response starts, since the first scrape.',
    labelNames: ['route', 'status'],
    buckets: BUCKETS_SECONDS,
    registers,
  });
  meter.onRequest((path, code, seconds) =>
    requests.observe({ route: ROUTE.test(path) ? path : 'other', status: code }, seconds),
  );
  const info = gauge('hookline_info', 'The version and the engine.', 'version', 'engine');
  const storeUp = gauge('hookline_store_up', '1 while events can be stored and indexed.');
  const backlog = gauge('hookline_backlog', 'What waits to be stored, indexed or sent on.', 'stage');
  const memory = gauge('process_resident_memory_bytes', 'Resident memory.');
  gauge('process_start_time_seconds', 'When the daemon started.').set(performance.timeOrigin / 1000);

  return async ({ viewer: { owner } }: Caller): Promise<Response> => {
    // The owner's token needs no database, so with it a scrape can report that the database is away.
    if (owner !== LOCAL_OWNER) requireAdmin(await viewerOf(store, owner));
    const now = await status().catch(() => undefined);
    storeUp.set(now?.storeProblem === null ? 1 : 0);
    if (now) info.set({ version: now.version, engine: store.shared ? 'postgresql' : 'sqlite' }, 1);
    for (const [stage, count] of Object.entries(now?.waiting ?? {})) backlog.set({ stage }, count);
    memory.set(process.memoryUsage.rss());
    return new Response(await registry.metrics(), { headers: { 'content-type': registry.contentType } });
  };
}
