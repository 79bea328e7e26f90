import type { Generated } from 'kysely';
import type { SessionClient } from '../../model/client.ts';
import type { Scope } from '../../query/access.ts';
import type { Maybe, Page } from '../../query/page.ts';
import type { Row } from '../../store/engine.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    /** `owner` is the grant's, and `reader` the user whose agent read. A search's words are not kept. */
    grant_reads: {
      id: Generated<number>;
      owner: number;
      grant_id: number;
      at: number;
      tool: string;
      /** Null for a list, and for a search that found nothing. */
      session_id: string | null;
      results: number;
      reader: number;
      reader_client: SessionClient;
      reader_session_id: string | null;
    };
  }
}
export type GrantRead = Row<'grant_reads'> & { readerName: string | null };

/** Newest first. */
export function listGrantReads(
  { store, viewer }: Scope,
  { grantId, sessionId }: { grantId?: Maybe<number>; sessionId?: Maybe<string> },
  { limit, offset }: Page,
): Promise<GrantRead[]> {
  let query = store.db
    .selectFrom('grant_reads')
    .leftJoin('users', 'users.id', 'reader')
    .selectAll('grant_reads')
    .select('users.name as readerName')
    .where('owner', '=', viewer.owner);
  if (grantId != null) query = query.where('grant_id', '=', grantId);
  if (sessionId != null) query = query.where('session_id', '=', sessionId);
  return query.orderBy('grant_reads.id', 'desc').limit(limit).offset(offset).execute();
}

export async function readTotals({ store }: Scope, grantIds: readonly number[]) {
  const rows = await store.db
    .selectFrom('grant_reads')
    .select(({ fn }) => ['grant_id', fn.countAll<number>().as('count'), fn.max('at').as('lastAt')])
    .where('grant_id', 'in', grantIds)
    .groupBy('grant_id')
    .execute();
  return grantIds.map((id) => rows.find((row) => row.grant_id === id));
}
