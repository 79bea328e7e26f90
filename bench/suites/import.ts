import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Bench } from '../bench.ts';
import { planSessions, type Size, writeTranscripts } from '../data/history.ts';
import { probeGuard } from '../guard-probe.ts';
import { check, median, timingOf } from '../measure.ts';
import { report } from '../report.ts';
import { writeRules } from '../rules.ts';
import { NODE, type Sandbox } from '../sandbox.ts';

const YARDSTICKS = join(import.meta.dir, '../yardsticks');
const CCUSAGE = join(YARDSTICKS, 'node_modules/.bin/ccusage');
const PROBE_GAP_MS = 10;
const LOOK_EVERY_MS = 500;
const MAX_PROBES_WAITING = 200;

const threeRuns = <Run extends { ms: number }>(run: () => Run) =>
  [run(), run(), run()].sort((a, b) => a.ms - b.ms)[1] as Run;

/** Each starts an import, and resolves when all of it is searchable. */
const WAYS_IN = {
  async 'the daemon finds'(sandbox: Sandbox, transcripts: string): Promise<void> {
    const [from, to] = [join(transcripts, 'projects'), join(sandbox.home, '.claude/projects/moved')];
    renameSync(from, to);
    // The probe's own events keep the backlog above nothing.
    for (let isImporting = true; isImporting;) {
      await Bun.sleep(LOOK_EVERY_MS);
      const { waiting } = await sandbox.daemon().status();
      isImporting = waiting.files !== 0 || Number(waiting.index) > MAX_PROBES_WAITING;
    }
    renameSync(to, from);
  },
  // As this daemon's first command, it also has GraphQL loaded.
  async '`import` reads'(sandbox: Sandbox, transcripts: string): Promise<void> {
    const options = { env: sandbox.env, stdout: 'ignore', stderr: 'ignore' } as const;
    check((await Bun.spawn(sandbox.command('import', transcripts), options).exited) === 0, 'the import');
  },
};

async function measureGuardDuringImport(bench: Bench, name: string, transcripts: string, tokens: number) {
  for (const [way, start] of Object.entries(WAYS_IN).slice(0, bench.quick ? 1 : undefined)) {
    await using sandbox = bench.sandbox();
    writeRules(sandbox);
    mkdirSync(join(sandbox.home, '.claude/projects'), { recursive: true });
    sandbox.hookline('up');
    // As for a user whose agents are at work, the daemon has seen calls before.
    let rounds = 0;
    await probeGuard(sandbox.paths.socket, 0, () => ++rounds > 200);
    const importing = start(sandbox, transcripts);
    const samples = await probeGuard(
      sandbox.paths.socket,
      PROBE_GAP_MS,
      () => Bun.peek.status(importing) !== 'pending',
    );
    await importing;
    check(JSON.parse(sandbox.hookline('usage', '--json').stdout).totals.outputTokens === tokens, 'the total');
    const { median, p99 } = timingOf(samples);
    report(
      `guard while ${way} ${name}`,
      { answers: samples.length, 'median ms': median, 'p99 ms': p99, 'most ms': Math.max(...samples) },
      { figure: 'p99 ms', atMost: 10 },
    );
  }
}

async function measureRest(sandbox: Sandbox, name: string, seconds: number): Promise<void> {
  await Bun.sleep(seconds * 1000);
  const before = sandbox.resources();
  await Bun.sleep(seconds * 1000);
  const { memoryMb, cpuMs } = sandbox.resources();
  const figures = { MB: memoryMb, '% of a core': (cpuMs - before.cpuMs) / seconds / 10 };
  report(`idle daemon after ${name}`, figures, { figure: 'MB', atMost: 100 }, { figure: '% of a core', atMost: 0.5 });
}

async function measureGenerated(bench: Bench, size: Size): Promise<void> {
  await using sandbox = bench.sandbox();
  const transcripts = join(sandbox.home, '.claude');
  const { bytes, outputTokens } = writeTranscripts(transcripts, planSessions(size, bench.seed));
  const name = `${Math.round(bytes / 1e6)} MB`;
  sandbox.run(['sync']);
  const theirs = threeRuns(() => sandbox.run([NODE, CCUSAGE, 'claude', 'daily', '--offline', '--json']));
  check(JSON.parse(theirs.stdout).totals.outputTokens === outputTokens, "ccusage's total");

  const { ms } = sandbox.hookline('import');
  const { peakMb, cpuMs } = sandbox.resources();
  report(
    `first import of ${name}, searchable`,
    {
      s: ms / 1000,
      'CPU s': cpuMs / 1000,
      'peak MB': peakMb,
      'ccusage s': theirs.ms / 1000,
      '× ccusage': ms / theirs.ms,
    },
    { figure: '× ccusage', atMost: 10 },
    { figure: 'peak MB', atMost: 400 },
  );
  if (!bench.quick) await measureRest(sandbox, `${size.sessions} transcripts`, 30);
  const reports = Array.from({ length: 9 }, () => sandbox.hookline('usage', '--json'));
  check(
    reports.every(({ stdout }) => JSON.parse(stdout).totals.outputTokens === outputTokens),
    'the total of `usage`',
  );
  const reportMs = median(reports.map((run) => run.ms));
  // Below 300 MB, starting a process is most of either time.
  const targets = bench.quick ? [] : [{ figure: 'times faster', atLeast: 5 }];
  report(`cost report on ${name}`, { 'median ms': reportMs, 'times faster': theirs.ms / reportMs }, ...targets);
  if (size === bench.usualSize) await measureGuardDuringImport(bench, name, transcripts, outputTokens);
}

async function measureReal(bench: Bench, folder: string): Promise<void> {
  await using sandbox = bench.sandbox();
  const bytes = [...new Bun.Glob('**/*.jsonl').scanSync({ cwd: folder, absolute: true, dot: true })].reduce(
    (sum, file) => sum + Bun.file(file).size,
    0,
  );
  const { ms } = sandbox.hookline('import', folder);
  const { peakMb } = sandbox.resources();
  await sandbox.daemon().query('mutation { compact }');
  const figures = { s: ms / 1000, 'peak MB': peakMb, 'disk × raw': sandbox.dataBytes() / bytes };
  report(`import of ${Math.round(bytes / 1e6)} MB of real transcripts`, figures, {
    figure: 'disk × raw',
    atMost: 0.25,
  });
}

export default async function run(bench: Bench): Promise<void> {
  if (!existsSync(CCUSAGE)) await Bun.$`npm install --no-package-lock --ignore-scripts`.cwd(YARDSTICKS).quiet();
  for (const size of bench.sizes) await measureGenerated(bench, size);
  if (bench.transcripts) await measureReal(bench, bench.transcripts);
}
