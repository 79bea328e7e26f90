import type { Bench } from './bench.ts';
import { planSessions } from './data/history.ts';
import { generateSession } from './data/session.ts';
import { hookRequest, sendSessions } from './load.ts';
import { check, elapsedMs } from './measure.ts';
import type { Sandbox } from './sandbox.ts';

/** Sessions of hook requests that are ready to send. They end about now, as live ones do. */
export function ingestLoad({ seed }: Bench, sessionCount: number, name = 'ingest') {
  const plans = planSessions({ name, sessions: sessionCount, longCalls: 1 }, `${seed} ${name}`);
  const sessions = plans.map((plan) => generateSession({ ...plan, startsAt: Date.now() - 3_600_000 }).hooks);
  const events = sessions.flat();
  return {
    requests: sessions.map((hooks) => hooks.map(hookRequest)),
    events: events.length,
    meanBytes: events.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) / events.length,
  };
}

/** Sends the load over 32 connections to a running daemon, and waits until it is searchable. */
export async function measureIngest(sandbox: Sandbox, { requests, events }: ReturnType<typeof ingestLoad>) {
  const stored = async () =>
    (await sandbox.daemon().query<{ stats: { totalHooks: number } }>('{ stats { totalHooks } }')).stats.totalHooks;
  const [countBefore, before] = [await stored(), sandbox.resources()];
  const acknowledgedMs = await elapsedMs(() => sendSessions(sandbox.paths.socket, requests));
  const searchableMs = acknowledgedMs + (await elapsedMs(sandbox.drained));
  const after = sandbox.resources();
  check((await stored()) === countBefore + events, 'the count of hooks');
  return {
    'acknowledged/s': (events / acknowledgedMs) * 1000,
    'searchable/s': (events / searchableMs) * 1000,
    'CPU µs/event': ((after.cpuMs - before.cpuMs) / events) * 1000,
    'peak MB': after.peakMb,
  };
}
