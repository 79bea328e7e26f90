import type { ResultOf } from 'gql.tada';
import { graphql } from '../data/graphql.ts';

const SPEND = graphql(
  'fragment Spend on Usage { costUsd unpricedModels inputTokens outputTokens cacheReadTokens cacheCreationTokens }',
);
export const USAGE = graphql(
  `query Usage($step: UsageDimension, $split: UsageDimension, $since: Time, $timezone: String, $project: String, $client: String) {
    shares: usage(by: $split, since: $since, project: $project, client: $client) { totals { ...Spend responses } rows { key ...Spend } }
    overTime: usage(by: $step, splitBy: $split, since: $since, timezone: $timezone, project: $project, client: $client) { rows { key splitKey ...Spend } }
  }`,
  [SPEND],
);
export type Spend = ResultOf<typeof SPEND>;

const inputOf = (spend: Spend) => spend.inputTokens + spend.cacheReadTokens + spend.cacheCreationTokens;
export const tokensOf = (spend: Spend): number => inputOf(spend) + spend.outputTokens;
export const cacheHitRate = (spend: Spend): number => spend.cacheReadTokens / inputOf(spend);
export const MEASURES = { cost: (spend: Spend) => spend.costUsd ?? 0, tokens: tokensOf };

/** The last of them is all the others together. */
export const MAX_SERIES = 6;
const DAY_MS = 86_400_000;

interface Options {
  measure: keyof typeof MEASURES;
  step: 'DAY' | 'WEEK';
  since: string | undefined;
  nameOf(key: string): string;
}

/** A local day as its midnight in UTC, where every day is equally long. */
const dayOf = (time: Date) => Date.UTC(time.getFullYear(), time.getMonth(), time.getDate());

/** A bar for every day or week of the period, those without usage included. `times` are days as `dayOf` gives them. */
export function chartOf({ shares, overTime }: ResultOf<typeof USAGE>, { measure, step, since, nameOf }: Options) {
  const size = MEASURES[measure];
  const ranked = shares.rows
    .toSorted((a, b) => size(b) - size(a))
    .map((row, rank) => ({ ...row, rank, name: nameOf(row.key ?? '') }));
  const rankOf = new Map(ranked.map(({ key, rank }) => [key, rank]));
  const stepMs = step === 'DAY' ? DAY_MS : 7 * DAY_MS;
  const [first = 0, last = 0] = [overTime.rows[0], overTime.rows.at(-1)].map((row) => row && Date.parse(row.key ?? ''));
  const start = since && step === 'DAY' ? dayOf(new Date(since)) : first;
  const end = since ? Math.max(last, dayOf(new Date())) : last;
  const times = Array.from(
    { length: ranked.length > 0 ? Math.floor((end - start) / stepMs) + 1 : 0 },
    (_, index) => start + index * stepMs,
  );
  const series = ranked.slice(0, MAX_SERIES).map(({ name, rank }) => ({
    name: rank === MAX_SERIES - 1 && ranked.length > MAX_SERIES ? 'Others' : name,
    values: times.map(() => 0),
  }));
  for (const row of overTime.rows) {
    const values = series[Math.min(rankOf.get(row.splitKey) ?? MAX_SERIES, series.length - 1)]?.values ?? [];
    const index = (Date.parse(row.key ?? '') - start) / stepMs;
    values[index] = (values[index] ?? 0) + size(row);
  }
  return { ranked, times, series };
}
