import type { Bench } from '../bench.ts';
import { check, median, timingOf } from '../measure.ts';
import { report } from '../report.ts';
import { NODE } from '../sandbox.ts';

const HAVE_A_TARGET = ['status', 'sessions', 'search', 'usage', 'stop'];

/** Each command from start to end, beside `node -e 0`, with the daemon running. */
export default async function run(bench: Bench): Promise<void> {
  for (const size of bench.sizes) {
    await using sandbox = await bench.filled(size);
    const { typicalSession } = sandbox.history;
    const commands: [args: string[], prints: string][] = [
      [['status'], '"running": true'],
      [['sessions'], 'claude-code'],
      [['search', 'return'], 'return'],
      [['usage'], 'Total'],
      [['stop', '--project', '/home/dev/none'], ''],
      [['resume', '--project', '/home/dev/none'], ''],
      [['show', typicalSession], 'Bash'],
      [['export', typicalSession], '## Prompt'],
      [['query', '{ stats { totalHooks } }'], 'totalHooks'],
      [['approvals'], ''],
      [['token'], 'hookline_'],
      [['drift', '--json'], '{'],
      [['types'], 'PreToolUse'],
      [['schema'], 'type Query'],
      [['--help'], 'Usage'],
    ];
    for (const [args, prints] of commands) {
      const name = args[0] ?? '';
      const hasTarget = HAVE_A_TARGET.includes(name);
      const rounds = Array.from({ length: (hasTarget ? 3 : 1) * (bench.quick ? 3 : 8) }, () => {
        if (name === 'resume') sandbox.hookline('stop', ...args.slice(1));
        return { node: sandbox.run([NODE, '-e', '0']), ours: sandbox.hookline(...args) };
      });
      check(
        rounds.every(({ ours }) => ours.stdout.includes(prints)),
        `hookline ${name}`,
      );
      const wait = timingOf(rounds.map(({ ours }) => ours.ms));
      const figures = {
        'median ms': wait.median,
        'p95 ms': wait.p95,
        'CPU ms': median(rounds.map(({ ours }) => ours.cpuMs)),
        '× node': wait.median / median(rounds.map(({ node }) => node.ms)),
      };
      report(`${name}, ${size.name}`, figures, ...(hasTarget ? [{ figure: '× node', atMost: 4 }] : []));
    }
    sandbox.hookline('down');
    report(`up, ${size.name}`, { ms: sandbox.hookline('up').ms });
  }
}
