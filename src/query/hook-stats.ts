import { QUARTER_MS, quarterOf } from '../model/quarter.ts';
import { zoned } from '../model/time-zone.ts';
import { readLabels } from '../store/labels.ts';
import type { Scope } from './access.ts';
import { talliesOf } from './tallies.ts';

/** The last `days` local days, today last. A day without hooks is left out. */
export async function hooksByDay(
  scope: Scope,
  days: number,
  timeZone: string,
): Promise<{ date: string; count: number }[]> {
  const start = zoned(Date.now(), timeZone)
    .subtract({ days: days - 1 })
    .startOfDay();
  const quarters = await talliesOf(scope, 'hook_times', { fromSlot: quarterOf(start.epochMilliseconds) });
  const counts: { date: string; count: number }[] = [];
  let today = { date: '', count: 0 };
  let tomorrowAt = -Infinity;
  for (const { slot, count } of quarters.sort((a, b) => a.slot - b.slot)) {
    if (slot * QUARTER_MS >= tomorrowAt) {
      const time = zoned(slot * QUARTER_MS, timeZone);
      tomorrowAt = time.add({ days: 1 }).startOfDay().epochMilliseconds;
      today = { date: time.toPlainDate().toString(), count: 0 };
      counts.push(today);
    }
    today.count += count;
  }
  return counts;
}

export interface FolderCount {
  cwd: string;
  hookCount: number;
  sessionCount: number;
}

/** The busiest folders first. */
export async function hooksByCwd(scope: Scope, limit: number): Promise<FolderCount[]> {
  const [hooks, sessions] = await Promise.all([talliesOf(scope, 'cwd_hooks'), talliesOf(scope, 'cwd_sessions')]);
  const sessionCounts = new Map(sessions.map(({ owner, slot, count }) => [`${owner} ${slot}`, count]));
  const busiest = hooks.sort((a, b) => b.count - a.count || a.slot - b.slot).slice(0, limit);
  const paths = await readLabels(
    scope.store,
    busiest.map(({ owner, slot }) => ({ owner, key: slot })),
  );
  return busiest.map(({ owner, slot, count }, index) => ({
    cwd: paths[index] ?? '',
    hookCount: count,
    sessionCount: sessionCounts.get(`${owner} ${slot}`) ?? 0,
  }));
}
