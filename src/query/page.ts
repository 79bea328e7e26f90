import { MAX_PAGE_SIZE } from '../model/limits.ts';
import { Problem } from '../model/problem.ts';

export interface Page {
  limit: number;
  offset: number;
}
export type Maybe<Value> = Value | null | undefined;

export function pageOf({ limit, offset }: { limit?: Maybe<number>; offset?: Maybe<number> }, defaultLimit = 50): Page {
  const page = { limit: limit ?? defaultLimit, offset: offset ?? 0 };
  if (page.limit < 0 || page.limit > MAX_PAGE_SIZE) {
    throw new Problem('invalid', `A page holds 0 to ${MAX_PAGE_SIZE} rows, and ${page.limit} were asked for.`);
  }
  if (page.offset < 0) throw new Problem('invalid', `The offset must not be negative, and is ${page.offset}.`);
  return page;
}

/** Hands rows that one query fetched for many parents back to each parent, in the parents' order. */
export function eachOf<Row extends { session: number }>(sids: readonly number[], rows: Row[]): Row[][] {
  const groups = Map.groupBy(rows, (row) => row.session);
  return sids.map((sid) => groups.get(sid) ?? []);
}
