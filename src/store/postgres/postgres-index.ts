/**
 * A chunk's terms are an array under a GIN index, shared by all replicas. A live session's last chunk is written again
 * with each of its events, so it stays out of the GIN index, and is searched by itself, until it has settled.
 */
import { sql } from 'kysely';
import type { Engine, Transaction } from '../engine.ts';
import type { Candidate, Chunk, Clause, IndexCursor, SearchIndex } from '../search-index.ts';

const SETTLES_AFTER_MS = 10 * 60_000;
/** Indexing holds it shared. Removing holds it alone, so that no chunk that was being made comes back afterwards. */
const WHOLE_INDEX = sql`hashtextextended('hookline index', 0)`;

const arrayOf = (terms: ArrayLike<number>) => sql`${`{${Int32Array.from(terms).join()}}`}::integer[]`;

function matching(clauses: Clause[]) {
  const anyOf = (clause: Clause) => clause.map((terms) => sql`terms @> ${arrayOf(terms)}`);
  return sql.join(
    clauses.map((clause) => sql`(${sql.join(anyOf(clause), sql` or `)})`),
    sql` and `,
  );
}

const firstFreeRank = (owner: number, from: number) => sql`coalesce((
  select rank + 1 from index_chunks as taken
  where owner = ${owner} and rank >= ${from}
    and exists (select from index_chunks where owner = ${owner} and rank = ${from})
    and not exists (select from index_chunks where owner = ${owner} and rank = taken.rank + 1 offset 0)
  order by rank limit 1), ${from})`;

function addChunk({ db }: Transaction, owner: number, chunk: Chunk, isSettled: boolean) {
  const { session, firstSeq, lastSeq, firstAt, lastAt, terms } = chunk;
  return sql`insert into index_chunks values (${owner}, ${firstFreeRank(owner, lastAt)}, ${session}, ${firstSeq},
    ${lastSeq}, ${firstAt}, ${isSettled}, ${arrayOf(terms)})`.execute(db);
}

/** Cursors with another `stamp` count as absent, so their sessions are indexed again. */
export function openPostgresIndex({ db, transact, lock }: Engine, stamp: number): SearchIndex {
  async function remove(...statements: ReturnType<typeof sql>[]): Promise<void> {
    await transact(async (tx) => {
      await sql`select pg_advisory_xact_lock(${WHOLE_INDEX})`.execute(tx.db);
      for (const statement of statements) await statement.execute(tx.db);
    });
    await sql`vacuum index_chunks`.execute(db);
  }

  async function revisions(only?: number): Promise<Map<number, number>> {
    const { rows } = await sql<{ owner: number; revision: number }>`select owner, revision from index_revisions
      where stamp = ${stamp} and owner = coalesce(${only ?? null}, owner)`.execute(db);
    return new Map(rows.map((row) => [row.owner, row.revision]));
  }

  return {
    revisions,
    revision: async (owner) => (await revisions(owner)).get(owner) ?? 0,

    async cursors(sessions) {
      if (sessions.length === 0) return new Map();
      const { rows } = await sql<IndexCursor>`
        select session, next_seq as "nextSeq", open_seq as "openSeq", project_key as "projectKey"
        from index_cursors where stamp = ${stamp} and session = any(${sessions})`.execute(db);
      return new Map(rows.map((cursor) => [cursor.session, cursor]));
    },

    alone: (owner, work) =>
      transact(async (tx) => {
        await sql`select pg_advisory_xact_lock_shared(${WHOLE_INDEX})`.execute(tx.db);
        await lock(tx, `index ${owner}`);
        return work();
      }),

    write: (owner, updates, revision) =>
      transact(async (tx) => {
        // What a crash takes from the index is indexed again.
        await sql`set local synchronous_commit = off`.execute(tx.db);
        const settledBefore = Date.now() - SETTLES_AFTER_MS;
        for (const { fromSeq, chunks, cursor } of updates) {
          const { session, nextSeq, openSeq, projectKey } = cursor;
          await sql`with replaced as (delete from index_chunks where session = ${session} and first_seq >= ${fromSeq})
            insert into index_cursors values (${session}, ${stamp}, ${nextSeq}, ${openSeq}, ${projectKey})
            on conflict (session) do update set stamp = ${stamp}, next_seq = ${nextSeq}, open_seq = ${openSeq},
              project_key = ${projectKey}`.execute(tx.db);
          for (const chunk of chunks)
            await addChunk(tx, owner, chunk, chunk.firstSeq < openSeq || chunk.lastAt < settledBefore);
        }
        await sql`with settled as (
            update index_chunks set settled = true where owner = ${owner} and not settled and rank < ${settledBefore})
          insert into index_revisions values (${owner}, ${stamp}, ${revision})
          on conflict (owner) do update set stamp = ${stamp}, revision = ${revision}`.execute(tx.db);
      }),

    candidates: ({ owner, clauses, since, until, belowRank, limit }) =>
      transact(async (tx) => {
        // The planner takes the table for small, since the arrays lie apart from it, and would read every one of them.
        await sql`set local enable_seqscan = off`.execute(tx.db);
        const columns = sql`owner, rank, session, first_seq, last_seq, first_at`;
        const { rows } = await sql<Candidate>`with found as materialized (
            select ${columns} from index_chunks where settled and ${matching(clauses)} union all
            select ${columns} from index_chunks where not settled and owner = ${owner} and ${matching(clauses)})
          select rank, session, first_seq as "firstSeq", last_seq as "lastSeq" from found
          where owner = ${owner} and rank >= ${since} and rank < ${belowRank} and first_at <= ${until}
          order by rank desc limit ${limit}`.execute(tx.db);
        return rows;
      }),

    drop: (sessions) =>
      remove(
        sql`delete from index_chunks where session = any(${sessions})`,
        sql`delete from index_cursors where session = any(${sessions})`,
      ),
    clear: () => remove(sql`truncate index_chunks, index_cursors, index_revisions`),
    // Autovacuum does it.
    tidy: async () => {},
    close: async () => {},
  };
}
