import { join } from 'node:path';
import type { Page } from 'playwright-core';
import type { Bench } from '../bench.ts';
import { launchBrowser, shownAt, signIn } from '../browser.ts';
import { writeTranscript } from '../data/history.ts';
import { generateSession } from '../data/session.ts';
import { check, elapsedMs, timingOf } from '../measure.ts';
import { report } from '../report.ts';
import type { Sandbox } from '../sandbox.ts';

const USABLE = { figure: 'median ms', atMost: 1000 };
const LONG_SESSION_CALLS = 10_000;
const SCROLL = { frames: 300, pixelsPerFrame: 60 };

async function measureLoad(page: Page, name: string, path: string, selector: string, rounds: number): Promise<void> {
  const samples: number[] = [];
  while (samples.length < rounds) {
    await page.goto(path, { waitUntil: 'commit' });
    samples.push((await shownAt(page, selector)).sinceLoad);
  }
  report(`usable: ${name}`, { 'median ms': timingOf(samples).median, 'first ms': samples[0] ?? 0 }, USABLE);
}

async function measureLive(page: Page, sandbox: Sandbox, rounds: number): Promise<void> {
  const daemon = sandbox.daemon();
  const send = (fields: object) =>
    daemon.request('/hook', {
      method: 'POST',
      body: JSON.stringify({ session_id: 'live', cwd: '/work/live', ...fields }),
    });
  await send({ hook_event_name: 'UserPromptSubmit', prompt: 'Keep going' });
  for (const [name, path, selector] of [
    ['Now', '/', '.action'],
    ['Chat', '/sessions/live', '.chat-call'],
  ] as const) {
    await page.goto(path);
    await shownAt(page, '.top-bar', 'Live');
    const samples: number[] = [];
    while (samples.length < rounds) {
      const command = `echo ${crypto.randomUUID()}`;
      const showing = shownAt(page, selector, command);
      await Bun.sleep(500);
      const sentAt = Date.now();
      await send({ hook_event_name: 'PreToolUse', tool_use_id: command, tool_name: 'Bash', tool_input: { command } });
      samples.push((await showing).time - sentAt);
    }
    const { median, p95 } = timingOf(samples);
    report(`a live event shows: ${name}`, { 'median ms': median, 'p95 ms': p95 }, { figure: 'p95 ms', atMost: 200 });
  }
}

/** Smooth means that 95% of frames take no longer than two of the screen's. */
async function measureScroll(page: Page, name: string): Promise<void> {
  const { frames, moved } = await page.locator('.scroller').evaluate(async (list, { frames, pixelsPerFrame }) => {
    const nextFrame = () => new Promise<number>(requestAnimationFrame);
    list.scrollTop = list.scrollHeight / 2;
    const [start, times] = [list.scrollTop, [await nextFrame()]];
    while (times.length <= frames) {
      list.scrollTop += pixelsPerFrame;
      times.push(await nextFrame());
    }
    return { frames: times.slice(1).map((time, index) => time - (times[index] ?? 0)), moved: list.scrollTop - start };
  }, SCROLL);
  check(moved > (SCROLL.frames * SCROLL.pixelsPerFrame) / 2, `scrolling the ${name}`);
  const { median, p95 } = timingOf(frames);
  report(
    `scrolling: ${name}`,
    { 'median frame ms': median, 'p95 frame ms': p95 },
    { figure: 'p95 frame ms', atMost: 34 },
  );
}

export default async function run(bench: Bench): Promise<void> {
  const rounds = bench.quick ? 3 : 9;
  await using sandbox = bench.sandbox();
  await using browser = await launchBrowser(sandbox);

  const long = generateSession({ seed: bench.seed, calls: LONG_SESSION_CALLS, startsAt: Date.now() - 30 * 86_400_000 });
  writeTranscript(join(sandbox.home, 'transcripts'), long);
  sandbox.hookline('import', join(sandbox.home, 'transcripts'));
  await sandbox.daemon().query('mutation { compact }');
  const before = sandbox.resources().memoryMb;
  const buildMs = await elapsedMs(async () => check((await fetch(sandbox.daemon().info.url ?? '')).ok, 'the page'));
  report('bundling, once for each version', { ms: buildMs, 'daemon growth MB': sandbox.resources().memoryMb - before });

  const { page, ms } = await signIn(browser, sandbox, '.empty');
  report('usable: signing in, with an empty cache', { ms }, { figure: 'ms', atMost: 1000 });
  await measureLive(page, sandbox, 4 * rounds);
  for (const [name, tab, selector] of [
    ['Chat', '', '.chat-call'],
    ['Timeline', '/timeline', '.timeline-row'],
  ] as const) {
    await measureLoad(page, `${name} of 10,000 calls`, `/sessions/${long.id}${tab}`, selector, rounds);
    await measureScroll(page, `${name} of 10,000 calls`);
  }
  await page.close();

  await using filled = await bench.filled(bench.sizes.at(-1));
  const full = (await signIn(browser, filled, '.table')).page;
  for (const [name, path, selector] of [
    ['Now', '/', '.table'],
    ['Sessions', '/sessions', '.table'],
    ['a session', `/sessions/${filled.history.typicalSession}`, '.chat-call'],
    ['Search', '/search?q=error', '.result'],
    ['Usage', '/usage?days=365', 'canvas'],
  ] as const) {
    await measureLoad(full, `${name}, ${bench.sizes.at(-1)?.name}`, path, selector, rounds);
  }
}
