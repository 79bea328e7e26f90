/** `input` excludes cached tokens for every client. A cache write of unstated lifetime counts as 5 minutes. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
}

/** The prompt sizes above which some model's price changes. */
export const TIER_STARTS = [512_000, 272_000, 256_000, 200_000, 128_000, 100_000];

/** The largest such size that this request passed. Usage is summed by tier, so that it can be priced later. */
export function tierOf(tokens: Tokens): number {
  const prompt = tokens.input + tokens.cacheRead + tokens.cacheWrite5m + tokens.cacheWrite1h;
  return TIER_STARTS.find((start) => prompt > start) ?? 0;
}
