import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { hookCommand } from '../../src/home/hook-command.ts';
import type { Bench } from '../bench.ts';
import { generateSession } from '../data/session.ts';
import { check, median, timingOf } from '../measure.ts';
import { report, type Target } from '../report.ts';
import { writeRules } from '../rules.ts';
import { startYardstick } from '../yardsticks/start-server.ts';

const TARGETS: Target[] = [
  { figure: 'wait × curl', atMost: 1.3 },
  { figure: 'CPU × curl', atMost: 1.3 },
];
/** A tool runs between two hooks, and an agent never sends them back to back. */
const PAUSE_MS = 30;

/** The installed command, shell included, beside curl posting the same payloads to a server that does nothing. */
export default async function run(bench: Bench): Promise<void> {
  await using sandbox = bench.sandbox();
  await using yardstick = await startYardstick(sandbox.home, { stores: false });
  mkdirSync(join(sandbox.home, '.claude'));
  writeRules(sandbox);
  sandbox.hookline('install', 'claude');
  sandbox.hookline('up');
  const hook = ['/bin/sh', '-c', hookCommand(sandbox.paths, 'claude-code')];
  const curl = [
    'curl',
    '--silent',
    '--fail',
    '--unix-socket',
    yardstick.socket,
    '--data-binary',
    '@-',
    'http://hookline/hook',
  ];
  const { hooks } = generateSession({ seed: bench.seed, calls: bench.quick ? 40 : 200, startsAt: Date.now() });
  let sent = 0;

  async function compare(name: string, payloads: string[], targets: Target[]): Promise<void> {
    const rounds = [];
    for (const text of payloads) {
      await Bun.sleep(PAUSE_MS);
      rounds.push({ theirs: sandbox.run(curl, text), ours: sandbox.run(hook, text) });
    }
    sent += payloads.length;
    check(
      rounds.every(({ ours }) => ours.stdout === ''),
      'a hook printed something',
    );
    const wait = timingOf(rounds.map(({ ours }) => ours.ms));
    const cpu = median(rounds.map(({ ours }) => ours.cpuMs));
    const curlWait = median(rounds.map(({ theirs }) => theirs.ms));
    const ratios = {
      'wait × curl': wait.median / curlWait,
      'CPU × curl': cpu / median(rounds.map(({ theirs }) => theirs.cpuMs)),
    };
    report(
      name,
      {
        'median ms': wait.median,
        'p95 ms': wait.p95,
        'CPU ms': cpu,
        'curl ms': curlWait,
        ...ratios,
      },
      ...targets,
    );
  }

  const payloadsOf = (event: string) =>
    hooks.map(({ text }) => text).filter((text) => JSON.parse(text).hook_event_name === event);
  await compare('PreToolUse, 100 rules', payloadsOf('PreToolUse'), TARGETS);
  await compare('PostToolUse', payloadsOf('PostToolUse'), TARGETS);
  sandbox.hookline('down');
  await compare('PreToolUse with the daemon down', payloadsOf('PreToolUse').slice(0, 15), []);
  check(
    JSON.parse(sandbox.hookline('query', '{ stats { totalHooks } }').stdout).data.stats.totalHooks === sent,
    'the count of hooks',
  );
}
