export type Target = { figure: string; atMost: number } | { figure: string; atLeast: number };

export interface Result {
  name: string;
  /** By name and unit, such as `p95 ms`. */
  figures: Record<string, number>;
  missed: string[];
}

export const results: Result[] = [];

const rounded = (value: number) =>
  Math.abs(value) >= 100 ? Math.round(value).toLocaleString('en') : String(Number(value.toPrecision(3)));

/** Prints one line. A target names one of the figures. */
export function report(name: string, figures: Record<string, number>, ...targets: Target[]): void {
  const verdicts = targets.map((target) => {
    const value = figures[target.figure] ?? Number.NaN;
    const [isMet, bound] =
      'atMost' in target
        ? [value <= target.atMost, `≤ ${target.atMost}`]
        : [value >= target.atLeast, `≥ ${target.atLeast}`];
    return { isMet, text: `${target.figure} ${bound}` };
  });
  const missed = verdicts.filter(({ isMet }) => !isMet).map(({ text }) => text);
  results.push({ name, figures, missed });
  const listed = Object.entries(figures).map(([figure, value]) => `${figure} ${rounded(value)}`);
  const verdict = missed.length > 0 ? `MISSED ${missed.join(', ')}` : verdicts.length > 0 ? 'met' : '';
  console.log(`  ${name.padEnd(44)} ${listed.join(' · ')}  ${verdict}`.trimEnd());
}
