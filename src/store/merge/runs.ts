import { RUN_OUTCOMES } from '../../model/fact.ts';
import type { RunRow } from '../tables.ts';
import { type Batch, columnText, distinct, Keyed } from './batch.ts';
import { greatest, latest, strongest } from './joins.ts';

/** `twins` are runs that are already known under another id. */
export async function mergeRuns(batch: Batch, twins: Keyed<number, true>): Promise<void> {
  const stated = batch
    .stated('run')
    .sort((a, b) => a.item.at - b.item.at)
    .flatMap(({ session: { row, details }, item: { at }, fact: { runId, outcome, endedAt } }) => {
      if (runId && twins.get(row.sid, batch.keyOf(runId))) return [];
      if (runId && !outcome) details.openRun = latest(details.openRun, at, runId);
      const id = runId ?? details.openRun?.[1];
      return id ? [{ session: row.sid, key: batch.keyOf(id), id, at: Math.floor(endedAt ?? at), outcome }] : [];
    });
  const runs = new Keyed<number, RunRow>();
  const keys = distinct(stated.map(({ session, key }) => [session, key]));
  for (const row of await batch.tx.find('runs', ['session', 'key'], keys)) runs.set(row.session, row.key, row);

  for (const { session, key, id, at, outcome } of stated) {
    const run =
      runs.get(session, key) ??
      runs.set(session, key, {
        owner: batch.owner,
        session,
        key,
        id: columnText(id),
        started_at: at,
        ended_at: null,
        outcome: 'running',
      });
    run.started_at = Math.min(run.started_at, at);
    run.outcome = strongest(RUN_OUTCOMES, run.outcome, outcome);
    if (outcome) run.ended_at = greatest(run.ended_at, at);
  }
  await batch.tx.put('runs', runs.values(), ['session', 'key']);
}
