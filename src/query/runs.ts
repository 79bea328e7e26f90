import { type Expression, type SqlBool, sql } from 'kysely';
import type { RunRow } from '../store/tables.ts';
import type { Scope } from './access.ts';
import { eachOf } from './page.ts';
import type { Session } from './sessions.ts';

export interface Run extends RunRow {
  /** Counted from 1. */
  number: number;
  isLast: boolean;
  /** All the runs of its session. */
  among: Runs;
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
    const byKey = new Map<number | null, Run>();
    const list: Run[] = [];
    const among: Runs = {
      list,
      of: ({ run_key, at }) => byKey.get(run_key) ?? list.findLast((run) => run.started_at <= at),
    };
    for (const [index, row] of own.entries()) {
      const run = Object.assign(row, { number: index + 1, isLast: index === own.length - 1, among });
      list.push(run);
      byKey.set(run.key, run);
    }
    return among;
  });
}

/** As SQL on `session`, `run_key` and `at`. */
interface RunRows {
  /** Holds for the rows of these runs, and for few others. */
  condition: Expression<SqlBool>;
  /** To sum rows by run, group them by this too: those that name none of the runs must keep their own times. */
  ownTime: Expression<unknown>;
}

/** Each run's share of the rows that `read` returns. */
export async function rowsOfRuns<Row extends { session: number; run_key: number | null; at: number }>(
  runs: readonly Run[],
  read: (wanted: RunRows) => Promise<Row[]>,
): Promise<Row[][]> {
  const sessions = new Map(runs.map((run) => [run.session, run.among]));
  const namesOne = sql`run_key in (${sql.join(runs.map(({ key }) => key))})`;
  const from = Math.min(...runs.map((run) => run.started_at));
  const to = Math.max(...runs.map(({ among, number }) => among.list[number]?.started_at ?? Number.MAX_SAFE_INTEGER));
  const rows = await read({
    condition: sql`session in (${sql.join([...sessions.keys()])}) and (${namesOne} or (at >= ${from} and at < ${to}))`,
    ownTime: sql`case when ${namesOne} then null else at end`,
  });
  const byRun = Map.groupBy(rows, (row) => `${row.session} ${sessions.get(row.session)?.of(row)?.key}`);
  return runs.map(({ session, key }) => byRun.get(`${session} ${key}`) ?? []);
}
