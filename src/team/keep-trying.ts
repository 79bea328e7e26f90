import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../model/problem.ts';

const FIRST_RETRY_MS = 200;
const MAX_RETRY_MS = 5000;

/** Runs `work` over and over until `stopped`. After a failure it waits, longer each time. */
export function keepTrying(
  work: (hasFailed: boolean) => Promise<void>,
  stopped: AbortSignal,
  report: (problem: string) => void,
) {
  let problem: string | undefined;
  async function run(): Promise<void> {
    for (let failures = 0; !stopped.aborted;) {
      try {
        await work(failures > 0);
        [problem, failures] = [undefined, 0];
      } catch (error) {
        if (stopped.aborted) return;
        if (problem !== messageOf(error)) report(messageOf(error));
        problem = messageOf(error);
        // The spread keeps a team's machines from all coming back at once.
        const delay = Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** failures++) * (1 - Math.random() / 2);
        await sleep(delay, undefined, { signal: stopped }).catch(() => {});
      }
    }
  }
  return {
    ended: run(),
    /** Why the last attempt failed. */
    problem: () => problem,
  };
}
