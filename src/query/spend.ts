import { sql } from 'kysely';
import { QUARTER_MS } from '../model/quarter.ts';
import { tierOf } from '../model/tokens.ts';
import type { ResponseRow, TokenColumns } from '../store/tables.ts';
import { addTokenColumns, NO_TOKENS, TOKEN_COLUMNS, tokensIn } from '../store/token-columns.ts';
import type { PriceList } from './prices.ts';

export const QUARTERS_PER_DAY = 86_400_000 / QUARTER_MS;

const sumsOf = <Column extends string>(columns: readonly Column[]) =>
  columns.map((column) => sql<number>`cast(sum(${sql.ref(column)}) as bigint)`.as(column));
export const TOKEN_SUMS = sumsOf(TOKEN_COLUMNS);
export const USAGE_SUMS = sumsOf(['responses', ...TOKEN_COLUMNS]);

/** Tokens that have one price: that of `day`, a UTC day since 1970. */
export interface Lot extends TokenColumns {
  model: string;
  tier: number;
  day: number;
  responses: number;
}

export interface Spend {
  tokens: TokenColumns;
  responses: number;
  /** Of the models that have a price. Null when there are tokens and none of them has one. */
  costUsd: number | null;
  models: string[];
  unpricedModels: string[];
}

export const lotOf = (response: ResponseRow): Lot => ({
  ...response,
  tier: response.remainder ? 0 : tierOf(tokensIn(response)),
  day: Math.floor(response.at / QUARTER_MS / QUARTERS_PER_DAY),
  responses: 1,
});

export function spendOf(lots: Lot[], price: PriceList): Spend {
  const tokens = { ...NO_TOKENS };
  const models = new Set<string>();
  const unpriced = new Set<string>();
  let responses = 0;
  let cost: number | undefined;
  for (const lot of lots) {
    responses += lot.responses;
    if (TOKEN_COLUMNS.every((column) => lot[column] === 0)) continue;
    addTokenColumns(tokens, lot);
    models.add(lot.model);
    const usd = price(lot.model, lot.tier, lot.day, tokensIn(lot));
    if (usd === undefined) unpriced.add(lot.model);
    else cost = (cost ?? 0) + usd;
  }
  // Rounded far below a cent, so that the order of a sum does not show in it.
  const costUsd = cost === undefined ? (unpriced.size > 0 ? null : 0) : Math.round(cost * 1e9) / 1e9;
  return { tokens, responses, costUsd, models: [...models].sort(), unpricedModels: [...unpriced].sort() };
}
