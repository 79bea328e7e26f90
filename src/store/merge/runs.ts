/**
 * Older clients name no run in a Stop, so its time says which run it ends, and a prompt that arrives later can change
 * that. From a session's first such end on, all its ends are kept in `run_ends`, and its runs are settled from them.
 */
import { RUN_OUTCOMES, type RunOutcome } from '../../model/fact.ts';
import type { Row } from '../engine.ts';
import type { RunRow } from '../tables.ts';
import { type Batch, columnText, distinct, Keyed } from './batch.ts';
import { greatest, latest, strongest } from './joins.ts';

declare module '../tables.ts' {
  interface Tables {
    run_ends: { owner: number; session: number; run_key: number; at: number; outcome: RunOutcome };
  }
}
type End = Row<'run_ends'>;

const NO_RUN = 0;

function applyEnd(run: RunRow, { at, outcome }: End): void {
  run.outcome = strongest(RUN_OUTCOMES, run.outcome, outcome);
  run.ended_at = greatest(run.ended_at, at);
}

/** Gives each of one session's ends to its run. Returns the runs that this changed. */
function settle(runs: RunRow[], ends: End[]): RunRow[] {
  const settled = runs
    .toSorted((a, b) => a.started_at - b.started_at || (a.id < b.id ? -1 : 1))
    .map((run): RunRow => ({ ...run, outcome: 'running', ended_at: null }));
  const byKey = new Map(settled.map((run) => [run.key, run]));
  for (const end of ends) {
    const run = end.run_key === NO_RUN ? settled.findLast((run) => run.started_at <= end.at) : byKey.get(end.run_key);
    if (run) applyEnd(run, end);
  }
  const before = new Map(runs.map((run) => [run.key, run]));
  return settled.filter((run) => !Bun.deepEquals(run, before.get(run.key)));
}

async function settleUnnamed({ tx, owner }: Batch, sids: number[], fresh: End[]): Promise<void> {
  const inSessions = (some: Iterable<number>) => [...some].map((sid) => [sid]);
  const kept = Map.groupBy(await tx.find('run_ends', ['session'], inSessions(sids)), (end) => end.session);
  const unsure = new Set([...kept.keys(), ...fresh.filter((end) => end.run_key === NO_RUN).map((end) => end.session)]);
  const allRuns = Map.groupBy(await tx.find('runs', ['session'], inSessions(unsure)), (run) => run.session);
  for (const session of unsure) {
    const runs = allRuns.get(session) ?? [];
    // Until now every end named its run, so the runs say all that those did.
    const earlier = (kept.has(session) ? [] : runs).flatMap(({ key, ended_at: at, outcome }) =>
      at === null ? [] : { owner, session, run_key: key, at, outcome },
    );
    const ends = [...earlier, ...fresh.filter((end) => end.session === session)];
    const once = new Map(ends.map((end) => [`${end.run_key} ${end.at} ${end.outcome}`, end]));
    await tx.put('run_ends', [...once.values()], ['session', 'run_key', 'at', 'outcome']);
    await tx.put('runs', settle(runs, [...(kept.get(session) ?? []), ...ends]), ['session', 'key']);
  }
}

/** `twins` are runs that are already known under another id. */
export async function mergeRuns(batch: Batch, twins: Keyed<number, true>): Promise<void> {
  const { tx, owner } = batch;
  const stated = batch
    .stated('run')
    .filter(({ session, fact }) => !(fact.runId && twins.get(session.row.sid, batch.keyOf(fact.runId))));
  if (stated.length === 0) return;
  const keys = stated.flatMap(({ session, fact }): [number, number][] =>
    fact.runId ? [[session.row.sid, batch.keyOf(fact.runId)]] : [],
  );
  const runs = new Keyed<number, RunRow>();
  for (const row of await tx.find('runs', ['session', 'key'], distinct(keys))) runs.set(row.session, row.key, row);

  const ends: End[] = [];
  for (const { session: open, item, fact } of stated) {
    const { runId, outcome } = fact;
    const [session, key, at] = [open.row.sid, runId ? batch.keyOf(runId) : NO_RUN, Math.floor(fact.endedAt ?? item.at)];
    const end = outcome && { owner, session, run_key: key, at, outcome };
    if (end) ends.push(end);
    if (!runId) continue;
    const run =
      runs.get(session, key) ??
      runs.set(session, key, {
        owner,
        session,
        key,
        id: columnText(runId),
        started_at: at,
        ended_at: null,
        outcome: 'running',
      });
    run.started_at = Math.min(run.started_at, at);
    if (end) applyEnd(run, end);
    else open.details.openRun = latest(open.details.openRun, item.at, runId);
  }
  await tx.put('runs', runs.values(), ['session', 'key']);
  await settleUnnamed(batch, [...new Set(stated.map(({ session }) => session.row.sid))], ends);
}
