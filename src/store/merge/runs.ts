import { RUN_OUTCOMES } from '../../model/fact.ts';
import type { RunRow } from '../tables.ts';
import { type Batch, columnText, distinct, Keyed } from './batch.ts';
import { greatest, latest, strongest } from './joins.ts';

/** Older clients name no run in a Stop. It may arrive after the next prompt, so its time says which run it ends. */
const openAt = (runs: RunRow[], session: number, at: number): RunRow | undefined =>
  runs
    .filter((run) => run.session === session && run.started_at <= at)
    .sort((a, b) => a.started_at - b.started_at)
    .at(-1);

/** `twins` are runs that are already known under another id. */
export async function mergeRuns(batch: Batch, twins: Keyed<number, true>): Promise<void> {
  const { tx, owner } = batch;
  const stated = batch
    .stated('run')
    .filter(({ session, fact }) => !(fact.runId && twins.get(session.row.sid, batch.keyOf(fact.runId))))
    .toSorted((a, b) => a.item.at - b.item.at);
  const keys = stated.flatMap(({ session, fact }): [number, number][] =>
    fact.runId ? [[session.row.sid, batch.keyOf(fact.runId)]] : [],
  );
  const withUnnamed = new Set(stated.filter(({ fact }) => !fact.runId).map(({ session }) => session.row.sid));
  const runs = new Keyed<number, RunRow>();
  for (const row of await tx.find('runs', ['session', 'key'], distinct(keys))) runs.set(row.session, row.key, row);
  for (const row of await tx.find(
    'runs',
    ['session'],
    [...withUnnamed].map((sid) => [sid]),
  ))
    runs.set(row.session, row.key, row);

  function named(session: number, id: string, at: number): RunRow {
    const key = batch.keyOf(id);
    return (
      runs.get(session, key) ??
      runs.set(session, key, {
        owner,
        session,
        key,
        id: columnText(id),
        started_at: at,
        ended_at: null,
        outcome: 'running',
      })
    );
  }

  const changed = new Set<RunRow>();
  for (const {
    session: { row, details },
    item,
    fact: { runId, outcome, endedAt },
  } of stated) {
    const at = Math.floor(endedAt ?? item.at);
    const run = runId ? named(row.sid, runId, at) : openAt(runs.values(), row.sid, at);
    if (!run) continue;
    if (runId && !outcome) details.openRun = latest(details.openRun, item.at, runId);
    run.started_at = Math.min(run.started_at, at);
    run.outcome = strongest(RUN_OUTCOMES, run.outcome, outcome);
    if (outcome) run.ended_at = greatest(run.ended_at, at);
    changed.add(run);
  }
  await tx.put('runs', [...changed], ['session', 'key']);
}
