/** `input` excludes cached tokens for every client. A cache write of unstated lifetime counts as 5 minutes. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
}
