import { sql } from 'kysely';
import type { RunRow } from '../store/tables.ts';
import type { Scope } from './access.ts';
import { eachOf } from './page.ts';
import type { Session } from './sessions.ts';

export interface Run extends RunRow {
  /** Counted from 1. */
  number: number;
  isLast: boolean;
}

/** A session's runs, oldest first. */
export interface Runs {
  list: Run[];
  /** The run that a row names; else the one that was open at its time, as for a Codex subagent's calls. */
  of(row: { run_key: number | null; at: number }): Run | undefined;
}

export async function runsOf({ store }: Scope, sessions: readonly Session[]): Promise<Runs[]> {
  const sids = sessions.map(({ row }) => row.sid);
  const rows = await store.db
    .selectFrom('runs')
    .selectAll()
    .where('session', 'in', sids)
    .orderBy('started_at')
    .orderBy('id')
    .execute();
  return eachOf(sids, rows).map((own) => {
    const list = own.map((run, index) => ({ ...run, number: index + 1, isLast: index === own.length - 1 }));
    const byKey = new Map<number | null, Run>(list.map((run) => [run.key, run]));
    return { list, of: ({ run_key, at }) => byKey.get(run_key) ?? list.findLast((run) => run.started_at <= at) };
  });
}

/** To sum rows by run in SQL, group them by this too: those that name no run must keep their own times. */
export const timeWithoutRun = sql<number | null>`case when run_key is null then at end`;

const groupings = new WeakMap<object, Map<number | undefined, unknown[]>>();

/** The rows of one run. All runs of a session share one pass over `rows`. */
export function rowsInRun<Row extends { run_key: number | null; at: number }>(
  runs: Runs,
  rows: Row[],
  run: Run,
): Row[] {
  return (groupings.getOrInsertComputed(rows, () => Map.groupBy(rows, (row) => runs.of(row)?.key)).get(run.key) ??
    []) as Row[];
}
