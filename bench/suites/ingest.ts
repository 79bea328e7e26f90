import type { Bench } from '../bench.ts';
import { ingestLoad, measureIngest } from '../ingest-load.ts';
import { sendSessions } from '../load.ts';
import { elapsedMs } from '../measure.ts';
import { report } from '../report.ts';
import { startYardstick } from '../yardsticks/start-server.ts';

/** `POST /hook` over 32 connections, beside a server that does one durable INSERT per request. Both are warmed up first. */
export default async function run(bench: Bench): Promise<void> {
  await using sandbox = bench.sandbox();
  const warmUp = ingestLoad(bench, 100, 'warm-up');
  const load = ingestLoad(bench, bench.quick ? 300 : 1000);
  await using yardstick = await startYardstick(sandbox.home, { stores: true });
  await sendSessions(yardstick.socket, warmUp.requests);
  const theirRate = (load.events / (await elapsedMs(() => sendSessions(yardstick.socket, load.requests)))) * 1000;

  sandbox.hookline('up');
  await measureIngest(sandbox, warmUp);
  const ours = await measureIngest(sandbox, load);
  const ratios = {
    '× yardstick': ours['acknowledged/s'] / theirRate,
    'searchable share': ours['searchable/s'] / ours['acknowledged/s'],
  };
  report(
    `${load.events} events, ${Math.round(load.meanBytes)} bytes mean`,
    { ...ours, 'yardstick/s': theirRate, ...ratios },
    { figure: '× yardstick', atLeast: 2 },
    { figure: 'searchable share', atLeast: 0.8 },
  );
}
