const WARN_AT_SHARE = 0.8;

export interface Spent {
  /** Of the models that have a price. */
  spentUsd: number;
  unpricedModels: string[];
}

export interface Budget extends Spent {
  limitUsd: number;
  /** Where the stop comes: the limit, counted from what had been spent when it was last lifted. */
  ceilingUsd: number;
}

export const budgetOf = (spent: Spent, limitUsd: number, spentAtResume = 0): Budget => ({
  ...spent,
  limitUsd,
  ceilingUsd: spentAtResume + limitUsd,
});

export const isSpent = ({ spentUsd, ceilingUsd }: Budget): boolean => spentUsd >= ceilingUsd;
export const isNear = ({ spentUsd, limitUsd, ceilingUsd }: Budget): boolean =>
  spentUsd >= ceilingUsd - limitUsd * (1 - WARN_AT_SHARE);

export const dollars = (usd: number): string =>
  `$${usd > 0 && usd < 0.1 ? Number(usd.toPrecision(2)) : usd.toFixed(2)}`;

/** The day in the daemon's time zone. */
export function dayOf(at: number): { key: string; start: number; end: number } {
  const start = new Date(at).setHours(0, 0, 0, 0);
  return { key: `day ${start}`, start, end: new Date(start).setHours(24) };
}
