import type { DaemonClient } from '../daemon-client.ts';
import { Actor, type Stage } from './actor.ts';
import { STORIES, type Story } from './stories.ts';

const HOUR_MS = 3_600_000;
const HISTORY_DAYS = 30;
const REST_MS = 8000;
const CONTROL_POLL_MS = 500;

/** How long ago each live session began, which decides where in its story it is when the page opens. */
const LIVE: [Story, secondsAgo: number][] = [
  [STORIES.release, 50],
  [STORIES.invoices, 30],
  [STORIES.flaky, 48],
  [STORIES.rounding, 24],
  [STORIES.coupons, 16],
];

async function playWhole(stage: Stage, story: Story, startAt: number, turns = 1): Promise<void> {
  const actor = new Actor(stage, story, startAt);
  await actor.report({ kind: 'start' });
  for (let turn = 0; turn < turns; turn++) {
    await actor.wait(turn * 40_000);
    await actor.turn();
  }
  await actor.report({ kind: 'end' });
}

/** A month of transcripts, for the daemon to import. Weekends are quieter. */
export async function writeHistory(stage: Stage): Promise<void> {
  const stories = Object.values<Story>(STORIES);
  for (let day = HISTORY_DAYS, count = 0; day > 0; day--) {
    const dayAt = Date.now() - day * 24 * HOUR_MS;
    const isWeekend = new Date(dayAt).getDay() % 6 === 0;
    for (let left = isWeekend ? 1 : 2 + ((day * 7) % 4); left > 0; left--) {
      await playWhole(
        stage,
        stories[count++ % stories.length] as Story,
        dayAt - left * HOUR_MS * Math.random(),
        1 + (count % 3),
      );
    }
  }
}

async function isHeld(daemon: DaemonClient, id: string): Promise<boolean> {
  const query = 'query($id: ID!) { session(id: $id) { control { status } } }';
  return Boolean((await daemon.query<{ session?: { control: unknown } }>(query, { id })).session?.control);
}

/** Tells its story again and again. After a stop it waits to be resumed. */
async function playForEver(stage: Required<Stage>, story: Story, secondsAgo: number): Promise<never> {
  const actor = new Actor(stage, story, Date.now() - secondsAgo * 1000);
  await actor.report({ kind: 'start' });
  for (;;) {
    await actor.turn();
    let wasHeld = false;
    for (; await isHeld(stage.daemon, actor.thread.sessionId); wasHeld = true) await actor.wait(CONTROL_POLL_MS);
    if (!wasHeld) await actor.wait(REST_MS);
  }
}

/** Plays today's finished sessions, and then starts the live ones. Their promises settle only when one fails. */
export async function startLiveSessions(stage: Required<Stage>): Promise<Promise<never>[]> {
  const idle = new Actor(stage, STORIES.guide, Date.now() - 0.1 * HOUR_MS);
  await Promise.all([
    playWhole(stage, STORIES.search, Date.now() - 2 * HOUR_MS),
    playWhole(stage, STORIES.upgrade, Date.now() - 0.7 * HOUR_MS),
    idle.report({ kind: 'start' }).then(() => idle.turn()),
  ]);
  return LIVE.map(([story, secondsAgo]) => playForEver(stage, story, secondsAgo));
}
