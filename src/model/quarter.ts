/** Counts are kept in 15-minute UTC buckets, which every time zone's days are made of. */
export const QUARTER_MS = 15 * 60 * 1000;

export const quarterOf = (at: number): number => Math.floor(at / QUARTER_MS);
