import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Bench } from '../bench.ts';
import { type Commands, careCommands, everydayCommands, setupCommands, type TimedCommand } from '../cli/commands.ts';
import { requireCoverage } from '../coverage.ts';
import { startLiveWork } from '../live-work.ts';
import { check, median, timingOf } from '../measure.ts';
import { report } from '../report.ts';
import { NODE, type Sandbox } from '../sandbox.ts';

const FOLDER = join(import.meta.dir, '../../src/cli/commands');
const HAVE_A_TARGET = ['status', 'sessions', 'search', 'usage', 'stop'];
const MAX_WAIT_MS = 60_000;

async function runUntilPrinted({ command, env, home }: Sandbox, args: string[], { prints, input = '' }: TimedCommand) {
  const start = performance.now();
  const child = Bun.spawn(command(...args), { env, cwd: home, stdin: 'pipe', timeout: MAX_WAIT_MS });
  child.stdin.write(input);
  await child.stdin.flush();
  let stdout = '';
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream()).values({ preventCancel: true })) {
    stdout += text;
    if (prints.test(stdout)) break;
  }
  const ms = performance.now() - start;
  child.kill();
  await child.exited;
  return { stdout, ms, cpuMs: Number(child.resourceUsage()?.cpuTime.total) / 1000 };
}

/** Each command from start to end, beside `node -e 0`, with the daemon running. */
export default async function run(bench: Bench): Promise<void> {
  const timed = new Set<string>();

  async function timeAll(sandbox: Sandbox, commands: Commands, setting: string): Promise<void> {
    for (const [name, command] of Object.entries(commands)) {
      timed.add(command.args[0] ?? '');
      const hasTarget = HAVE_A_TARGET.includes(name);
      const [withTarget, without] = bench.quick ? [7, 1] : [24, 8];
      const rounds = [];
      while (rounds.length < (command.isBulk ? 1 : hasTarget ? withTarget : without)) {
        const args: string[] = [...command.args, ...((await command.prepare?.(rounds.length)) ?? [])];
        const node = sandbox.run([NODE, '-e', '0']);
        const ours = command.staysOn
          ? await runUntilPrinted(sandbox, args, command)
          : sandbox.run(sandbox.command(...args), command.input);
        check(command.prints.test(ours.stdout), `hookline ${name}: ${ours.stdout.slice(0, 500)}`);
        rounds.push({ node, ours });
      }
      const wait = timingOf(rounds.map(({ ours }) => ours.ms));
      const figures = {
        'median ms': wait.median,
        'p95 ms': wait.p95,
        'CPU ms': median(rounds.map(({ ours }) => ours.cpuMs)),
        '× node': wait.median / median(rounds.map(({ node }) => node.ms)),
      };
      report(`${name}, ${setting}`, figures, ...(hasTarget ? [{ figure: '× node', atMost: 4 }] : []));
    }
  }

  for (const size of bench.sizes) {
    await using sandbox = await bench.copy(size);
    await timeAll(sandbox, everydayCommands(sandbox, await startLiveWork(sandbox, bench.seed)), size.name);
    if (size === bench.usualSize) await timeAll(sandbox, careCommands(sandbox), size.name);
  }
  await using server = bench.sandbox();
  await using fresh = bench.sandbox();
  server.hookline('up');
  await timeAll(fresh, setupCommands(fresh, server), 'a new home');
  requireCoverage(
    'commands',
    readdirSync(FOLDER).map((file) => basename(file, '.ts')),
    timed,
  );
}
