import { sql } from 'kysely';
import { slotFloorMs } from '../store/counts.ts';
import { inSight, type Scope } from './access.ts';
import { ranked, type Tally, talliesOf } from './tallies.ts';

export interface ToolStats {
  toolName: string;
  totalCalls: number;
  errorCount: number;
  /** How many of its timed calls lie in each band of durations, shortest first. */
  bands: Tally[];
}

/** The most used first. */
export async function toolStats(scope: Scope): Promise<ToolStats[]> {
  const [calls, durations] = await Promise.all([talliesOf(scope, 'calls'), talliesOf(scope, 'durations')]);
  const errors = new Map(
    ranked(calls.filter(({ detail }) => detail === 'failed')).map(({ name, count }) => [name, count]),
  );
  const bands = Map.groupBy(
    durations.sort((a, b) => a.slot - b.slot),
    ({ name }) => name,
  );
  return ranked(calls).map(({ name, count }) => ({
    toolName: name,
    totalCalls: count,
    errorCount: errors.get(name) ?? 0,
    bands: bands.get(name) ?? [],
  }));
}

export interface Percentile {
  tool: ToolStats;
  /** From 0 to 1. */
  share: number;
}

/** The band that holds the call of this rank, and that call's place in it. */
function locate({ tool, share }: Percentile): { slot: number; offset: number } | undefined {
  const rank = Math.max(1, Math.ceil(share * tool.bands.reduce((sum, { count }) => sum + count, 0)));
  let before = 0;
  for (const [slot, bands] of Map.groupBy(tool.bands, (band) => band.slot)) {
    const count = bands.reduce((sum, band) => sum + band.count, 0);
    if (rank <= before + count) return { slot, offset: rank - before - 1 };
    before += count;
  }
}

/** Exact, by the nearest rank. The bands say where to look, so only one band of the index is read for each. */
export async function percentilesMs(
  { store, viewer }: Scope,
  wanted: readonly Percentile[],
): Promise<(number | null)[]> {
  const lookups = wanted.map((percentile, index) => {
    const { slot = 0, offset = 0 } = locate(percentile) ?? {};
    const duration = store.db
      .selectFrom('calls')
      .select('duration_ms')
      .where(inSight(viewer))
      .where(sql<boolean>`counted = 1 and duration_ms is not null`)
      .where('name', '=', percentile.tool.toolName)
      .where('duration_ms', '>=', slotFloorMs(slot))
      .orderBy('duration_ms')
      .limit(1)
      .offset(offset);
    return sql`select ${sql.lit(index)} as position, ${duration} as duration`;
  });
  const query = sql<{ duration: number | null }>`${sql.join(lookups, sql` union all `)} order by position`;
  return (await query.execute(store.db)).rows.map((row) => row.duration);
}
