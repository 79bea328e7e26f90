export interface Timing {
  median: number;
  p95: number;
  p99: number;
}

export function timingOf(samples: number[]): Timing {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)] ?? Number.NaN;
  return { median: at(0.5), p95: at(0.95), p99: at(0.99) };
}

export const median = (samples: number[]): number => timingOf(samples).median;

export async function elapsedMs(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const WARM_UP_ROUNDS = 3;

/** Times `work` after a few runs that warm it up. It gets the number of its round. */
export async function timed(rounds: number, work: (round: number) => unknown): Promise<Timing> {
  const samples: number[] = [];
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    const ms = await elapsedMs(() => work(round + WARM_UP_ROUNDS));
    if (round >= 0) samples.push(ms);
  }
  return timingOf(samples);
}

/** A fast wrong answer is no result. */
export function check(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Error(`Wrong result: ${what}`);
}
