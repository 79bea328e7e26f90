import { type Expression, sql } from 'kysely';
import type { Scope } from './access.ts';
import { eachOf } from './page.ts';

/** Runs one limited query for each session as a single statement, and hands back each session's rows. */
export async function perSession<Row extends { session: number }>(
  { store }: Scope,
  sids: readonly number[],
  queryFor: (sid: number) => Expression<Row>,
): Promise<Row[][]> {
  const pages = [...new Set(sids)].map((sid) => sql`select * from ${queryFor(sid)} as page`);
  return eachOf(sids, (await sql<Row>`${sql.join(pages, sql` union all `)}`.execute(store.db)).rows);
}
