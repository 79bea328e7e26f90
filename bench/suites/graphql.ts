import { OperationTypeNode } from 'graphql';
import { buildSchema } from '../../src/api/graphql/build-schema.ts';
import type { Bench } from '../bench.ts';
import { requireCoverage } from '../coverage.ts';
import { careOperations, changingOperations } from '../graphql/changing-operations.ts';
import { dashboardOperations } from '../graphql/dashboard-operations.ts';
import { historyOperations } from '../graphql/history-operations.ts';
import { type Operations, rootFieldsOf, timeOperation } from '../graphql/operation.ts';
import { subscriptionsOn, timeSubscription } from '../graphql/subscriptions.ts';
import { startLiveWork } from '../live-work.ts';
import { report, type Target } from '../report.ts';
import type { Sandbox } from '../sandbox.ts';

async function rootFields(): Promise<string[]> {
  const schema = await buildSchema();
  return Object.values(OperationTypeNode).flatMap((kind) =>
    Object.keys(schema.getRootType(kind)?.getFields() ?? {}).map((field) => `${kind}.${field}`),
  );
}

export default async function run(bench: Bench): Promise<void> {
  const [readRounds, changeRounds] = bench.quick ? [10, 3] : [60, 20];
  const onSmaller = new Map<string, number>();
  const texts: string[] = [];

  async function timeAll(sandbox: Sandbox, operations: Operations, rounds: number): Promise<void> {
    for (const [name, operation] of Object.entries(operations)) {
      texts.push(operation.text);
      const before = sandbox.resources().cpuMs;
      const { median, p95, runs } = await timeOperation(sandbox.daemon(), name, operation, rounds);
      const figures: Record<string, number> = operation.isBulk
        ? { ms: median }
        : { 'median ms': median, 'p95 ms': p95 };
      // Preparing a change takes CPU too, which cannot be told apart.
      if (rounds === readRounds) figures['CPU ms'] = (sandbox.resources().cpuMs - before) / runs;
      const smaller = onSmaller.get(name);
      if (smaller) figures.growth = median / smaller;
      onSmaller.set(name, median);
      const targets: Target[] = [
        { figure: 'p95 ms', atMost: 25 },
        ...(smaller ? [{ figure: 'growth', atMost: 2 }] : []),
      ];
      const isPage = !operation.isBulk && !operation.text.startsWith('mutation');
      report(name, figures, ...(isPage ? targets : []));
    }
  }

  for (const size of bench.sizes) {
    await using sandbox = await bench.copy(size);
    const { history } = sandbox;
    const disk = {
      events: history.events,
      'raw MB': history.rawBytes / 1e6,
      '× raw': sandbox.dataBytes() / history.rawBytes,
    };
    report(`disk at rest, ${size.name}`, disk, { figure: '× raw', atMost: 0.25 });
    await timeAll(sandbox, historyOperations(history), readRounds);

    const live = await startLiveWork(sandbox, bench.seed);
    await timeAll(sandbox, await dashboardOperations(sandbox, live), readRounds);
    report('the daemon, after these queries', { 'peak MB': sandbox.resources().peakMb });

    for (const [name, subscription] of Object.entries(subscriptionsOn(sandbox.daemon(), live))) {
      texts.push(subscription.text);
      const { median, p95 } = await timeSubscription(sandbox.daemon(), subscription, changeRounds);
      report(name, { 'median ms': median, 'p95 ms': p95 }, { figure: 'p95 ms', atMost: 200 });
    }

    await using laptop = bench.sandbox();
    laptop.hookline('up');
    await timeAll(sandbox, changingOperations(sandbox, live, laptop.daemon()), changeRounds);
    // Their time is in proportion to the store, and a large one would take many minutes.
    if (size === bench.usualSize) await timeAll(sandbox, careOperations(sandbox), changeRounds);
    requireCoverage('root fields', await rootFields(), texts.flatMap(rootFieldsOf));
  }
}
