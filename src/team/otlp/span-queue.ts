/**
 * A commit that ends a run or a call, or reports a response, queues its span in the same transaction. The span is due a
 * little later, when hook and transcript have both had their say. Its row stays after the export, so that a later
 * report of the same thing is not exported again.
 */
import { sql } from 'kysely';
import type { Row } from '../../store/engine.ts';
import type { Batch } from '../../store/merge/batch.ts';
import type { Store } from '../../store/store.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    /** `due_at` is null once it is exported. */
    spans: {
      owner: number;
      session: number;
      kind: 'run' | 'call' | 'response';
      key: number;
      at: number;
      due_at: number | null;
    };
  }
}
export type QueuedSpan = Row<'spans'>;

const SETTLE_MS = 3000;
/** Older history is no telemetry, and an import of it exports nothing. This also bounds what waits for a collector. */
const MAX_AGE_MS = 24 * 3600_000;
/** Another replica takes over a span that is not exported within this time. */
const LEASE_MS = 30_000;
const SPANS_PER_EXPORT = 200;

/** @public Intake calls it in each commit. */
export async function derive(batch: Batch): Promise<void> {
  const { tx, owner } = batch;
  const now = Date.now();
  const spans = new Map<string, QueuedSpan>();
  for (const { session, record } of batch.placed) {
    const { sid } = session.row;
    const at = Math.floor(record.item.at);
    const add = (kind: QueuedSpan['kind'], key: number | null) =>
      key !== null &&
      spans.set(`${sid} ${kind} ${key}`, { owner, session: sid, kind, key, at, due_at: now + SETTLE_MS });
    for (const fact of at > now - MAX_AGE_MS ? record.facts : []) {
      if (fact.kind === 'response') add('response', batch.keyOf(fact.responseId));
      if (fact.kind === 'run' && fact.outcome)
        add('run', batch.optionalKey(fact.runId ?? session.details.openRun?.[1]));
      if (fact.kind !== 'call' || !fact.outcome) continue;
      if (!fact.callId.startsWith('~')) add('call', batch.keyOf(fact.callId));
      // The store gives a call that came without an id one of its own.
      else for (const call of await tx.find('calls', ['session', 'hook_end'], [[sid, at]])) add('call', call.key);
    }
  }
  const keys = [...spans.values()].map(({ session, kind, key }) => [session, kind, key]);
  for (const known of await tx.find('spans', ['session', 'kind', 'key'], keys))
    if (known.due_at === null) spans.delete(`${known.session} ${known.kind} ${known.key}`);
  await tx.put('spans', [...spans.values()], ['session', 'kind', 'key']);
}

const among = (spans: QueuedSpan[]) =>
  sql<boolean>`(session, kind, key) in (values ${sql.join(spans.map(({ session, kind, key }) => sql`(${session}, ${kind}, ${key})`))})`;

export const setDue = (store: Store, spans: QueuedSpan[], due_at: number | null): Promise<unknown> =>
  store.transact(({ db }) => db.updateTable('spans').set({ due_at }).where(among(spans)).execute());

export const takeDueSpans = (store: Store): Promise<QueuedSpan[]> =>
  store.transact(async (tx) => {
    await store.lock(tx, 'spans');
    const due = tx.db.selectFrom('spans').selectAll().where('due_at', '<=', Date.now());
    const spans = await due.orderBy('due_at').limit(SPANS_PER_EXPORT).execute();
    if (spans.length > 0)
      await tx.db
        .updateTable('spans')
        .set({ due_at: Date.now() + LEASE_MS })
        .where(among(spans))
        .execute();
    return spans;
  });

export async function nextDueAt({ db }: Store): Promise<number | undefined> {
  const waiting = db.selectFrom('spans').select('due_at').where('due_at', 'is not', null);
  return (await waiting.orderBy('due_at').limit(1).executeTakeFirst())?.due_at ?? undefined;
}

/** Resolves to how many of those that went had never been exported. */
export const pruneSpans = (store: Store): Promise<number> =>
  store.transact(async ({ db }) => {
    const old = db.deleteFrom('spans').where('at', '<', Date.now() - MAX_AGE_MS);
    const { numDeletedRows } = await old.where('due_at', 'is not', null).executeTakeFirstOrThrow();
    await old.execute();
    return Number(numDeletedRows);
  });
