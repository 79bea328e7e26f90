import type { Bench } from '../bench.ts';
import { check, timed } from '../measure.ts';
import { operationsOn } from '../operations.ts';
import { report, type Target } from '../report.ts';

const hasContent = (value: unknown): boolean =>
  typeof value === 'object' ? value !== null && Object.values(value).some(hasContent) : true;

export default async function run(bench: Bench): Promise<void> {
  const onSmaller = new Map<string, number>();
  for (const size of bench.sizes) {
    await using sandbox = await bench.filled(size);
    const { history } = sandbox;
    const daemon = sandbox.daemon();
    const disk = {
      events: history.events,
      'raw MB': history.rawBytes / 1e6,
      '× raw': sandbox.dataBytes() / history.rawBytes,
    };
    report(`disk at rest, ${size.name}`, disk, { figure: '× raw', atMost: 0.25 });

    for (const [name, operation] of Object.entries(operationsOn(history))) {
      const before = sandbox.resources().cpuMs;
      const rounds = bench.quick ? 10 : 60;
      const { median, p95 } = await timed(rounds, async () => check(hasContent(await daemon.query(operation)), name));
      const figures: Record<string, number> = {
        'median ms': median,
        'p95 ms': p95,
        'CPU ms': (sandbox.resources().cpuMs - before) / (rounds + 3),
      };
      const targets: Target[] = [{ figure: 'p95 ms', atMost: 25 }];
      const smaller = onSmaller.get(name);
      if (smaller) {
        figures.growth = median / smaller;
        targets.push({ figure: 'growth', atMost: 2 });
      }
      onSmaller.set(name, median);
      report(name, figures, ...targets);
    }
    report('the daemon', { 'peak MB': sandbox.resources().peakMb });
  }
}
