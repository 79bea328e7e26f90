import type { Store } from './store.ts';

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
  const texts = new Map<string, string>();
  for (const [owner, group] of Map.groupBy(refs, (ref) => ref.owner)) {
    const keys = [...new Set(group.map((ref) => ref.key))];
    const rows = await db
      .selectFrom('labels')
      .selectAll()
      .where('owner', '=', owner)
      .where('key', 'in', keys)
      .execute();
    for (const { key, sealed } of rows) {
      texts.set(labelPlace(owner, key), sealer.open(labelPlace(owner, key), sealed).toString());
    }
  }
  return refs.map(({ owner, key }) => texts.get(labelPlace(owner, key)));
}
