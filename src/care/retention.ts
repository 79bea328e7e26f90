import type { Store } from '../store/store.ts';

const DAY_MS = 24 * 3600_000;
const SETTING = 'retention day';

/**
 * The time before which sessions are due to go. It moves by whole days, and by one at most each time that it is asked
 * for: a clock that jumps years ahead must not take the whole history with it.
 */
export function retentionCutoff(store: Store, days: number | undefined): Promise<number | undefined> {
  return store.transact(async (tx) => {
    const [saved] = await tx.find('settings', ['name'], [[SETTING]]);
    if (days === undefined) {
      if (saved) await tx.db.deleteFrom('settings').where('name', '=', SETTING).execute();
      return;
    }
    const lastDay = saved ? Number(new TextDecoder().decode(saved.value)) : Infinity;
    const day = Math.min(Math.floor(Date.now() / DAY_MS), lastDay + 1);
    if (day !== lastDay) await tx.put('settings', [{ name: SETTING, value: Buffer.from(String(day)) }], ['name']);
    return Math.max(0, day - days) * DAY_MS;
  });
}
