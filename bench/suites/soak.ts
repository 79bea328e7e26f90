import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { preciseNow } from '../../src/model/hook-event.ts';
import type { Bench } from '../bench.ts';
import { launchBrowser, signIn } from '../browser.ts';
import { planSessions, writeTranscripts } from '../data/history.ts';
import { generateSession } from '../data/session.ts';
import { hookRequest, openConnection } from '../load.ts';
import { check, elapsedMs, median, timingOf } from '../measure.ts';
import { report } from '../report.ts';
import { writeRules } from '../rules.ts';
import type { Sandbox } from '../sandbox.ts';

const AGENTS = 10;
/** Between two hooks of one agent. Three of them make a call, so each agent makes a call every two seconds. */
const HOOK_GAP_MS = 667;
const CALLS_PER_SESSION = 100;
const SAMPLE_EVERY_MS = 5000;

/** Plays one session after another, hooks and transcript, and returns how long each answer took. */
async function playAgent(sandbox: Sandbox, seed: string, isOver: () => boolean): Promise<number[]> {
  using connection = await openConnection(sandbox.paths.socket);
  const folder = join(sandbox.home, '.claude/projects/live');
  const waits: number[] = [];
  for (let round = 0; ; round++) {
    const { id, hooks, transcript } = generateSession({
      seed: `${seed} ${round}`,
      calls: CALLS_PER_SESSION,
      startsAt: 0,
    });
    const lines = transcript.map((line) => JSON.parse(line));
    for (const { at, text } of hooks) {
      await Bun.sleep(HOOK_GAP_MS * 2 * Math.random());
      if (isOver()) return waits;
      const request = hookRequest({ at: preciseNow(), text });
      waits.push(await elapsedMs(() => connection.send(request)));
      while (lines[0] && Date.parse(lines[0].timestamp) <= at) {
        appendFileSync(join(folder, `${id}.jsonl`), `${JSON.stringify({ ...lines.shift(), timestamp: new Date() })}\n`);
      }
    }
  }
}

/** Twenty minutes of ten agents at work, with the dashboard open and an import at the start. */
export default async function run(bench: Bench): Promise<void> {
  const minutes = bench.quick ? 2 : 20;
  await using sandbox = bench.sandbox();
  const transcripts = join(sandbox.home, 'transcripts');
  writeTranscripts(transcripts, planSessions(bench.usualSize, bench.seed));
  mkdirSync(join(sandbox.home, '.claude/projects/live'), { recursive: true });
  writeRules(sandbox);
  sandbox.run(['sync']);
  sandbox.hookline('up');
  await using browser = await launchBrowser(sandbox);
  const { page } = await signIn(browser, sandbox, '.empty');

  const end = performance.now() + minutes * 60_000;
  const isOver = () => performance.now() > end;
  const agents = Array.from({ length: AGENTS }, (_, index) =>
    playAgent(sandbox, `${bench.seed} agent ${index}`, isOver),
  );
  const importing = Bun.spawn(sandbox.command('import', transcripts), {
    env: sandbox.env,
    stdout: 'ignore',
    stderr: 'ignore',
  });
  const memory: number[] = [];
  while (!isOver()) {
    await Bun.sleep(SAMPLE_EVERY_MS);
    memory.push(sandbox.resources().memoryMb);
  }
  const waits = (await Promise.all(agents)).flat();
  const drainMs = await elapsedMs(sandbox.drained);

  const { stats } = await sandbox.daemon().query<{ stats: { totalHooks: number } }>('{ stats { totalHooks } }');
  check((await importing.exited) === 0 && stats.totalHooks === waits.length, 'the import and the count of hooks');
  check((await page.locator('.top-bar').textContent())?.includes('Live'), "the dashboard's connection");
  const quarter = (number: number) =>
    median(memory.slice(((number - 1) * memory.length) / 4, (number * memory.length) / 4));
  const { peakMb, cpuMs } = sandbox.resources();
  report(
    `memory over ${minutes} minutes`,
    { '2nd quarter MB': quarter(2), '4th quarter MB': quarter(4), growth: quarter(4) / quarter(2), 'peak MB': peakMb },
    { figure: 'growth', atMost: 1.1 },
  );
  const { median: typical, p99 } = timingOf(waits);
  report('the guard', { hooks: waits.length, 'median ms': typical, 'p99 ms': p99 }, { figure: 'p99 ms', atMost: 10 });
  report('the backlog', { 'drained in ms': drainMs, 'CPU % of a core': cpuMs / minutes / 600 });
}
