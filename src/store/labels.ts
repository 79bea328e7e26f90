import type { Store } from './store.ts';
import { unlessDamaged } from './unless-damaged.ts';

const MAX_KEYS_PER_QUERY = 10_000;

export const labelPlace = (owner: number, key: number): string => `label ${owner} ${key}`;

export interface LabelRef {
  owner: number;
  key: number;
}

/** The folder, file or skill behind each key. */
export async function readLabels(
  { db, sealer }: Pick<Store, 'db' | 'sealer'>,
  refs: readonly LabelRef[],
): Promise<(string | undefined)[]> {
  const texts = new Map<string, string | undefined>();
  for (const [owner, group] of Map.groupBy(refs, (ref) => ref.owner)) {
    const all = [...new Set(group.map((ref) => ref.key))];
    const pages = Map.groupBy(all, (_, index) => Math.floor(index / MAX_KEYS_PER_QUERY)).values();
    const query = db.selectFrom('labels').selectAll().where('owner', '=', owner);
    const rows = (await Promise.all([...pages].map((keys) => query.where('key', 'in', keys).execute()))).flat();
    for (const { key, sealed } of rows) {
      const place = labelPlace(owner, key);
      texts.set(place, unlessDamaged(() => sealer.open(place, sealed))?.toString());
    }
  }
  return refs.map(({ owner, key }) => texts.get(labelPlace(owner, key)));
}
