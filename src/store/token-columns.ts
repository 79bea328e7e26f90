import type { Tokens } from '../model/tokens.ts';
import type { TokenColumns } from './tables.ts';

export const TOKEN_COLUMNS = ['input', 'output', 'cache_read', 'cache_write_5m', 'cache_write_1h'] as const;
export const NO_TOKENS: TokenColumns = { input: 0, output: 0, cache_read: 0, cache_write_5m: 0, cache_write_1h: 0 };

/** More than any model reads or writes in a session; it keeps sums of bad input exact. */
const MAX_TOKENS = 1e12;
const whole = (count: number) => Math.min(MAX_TOKENS, Math.max(0, Math.round(count)));

export const columnsOf = (tokens: Tokens): TokenColumns => ({
  input: whole(tokens.input),
  output: whole(tokens.output),
  cache_read: whole(tokens.cacheRead),
  cache_write_5m: whole(tokens.cacheWrite5m),
  cache_write_1h: whole(tokens.cacheWrite1h),
});

export const tokensIn = (row: TokenColumns): Tokens => ({
  input: row.input,
  output: row.output,
  cacheRead: row.cache_read,
  cacheWrite5m: row.cache_write_5m,
  cacheWrite1h: row.cache_write_1h,
});

export function addTokenColumns(sum: TokenColumns, more: TokenColumns, sign = 1): void {
  for (const column of TOKEN_COLUMNS) sum[column] += sign * more[column];
}
