import type { TallyRow } from '../store/tables.ts';
import { inSight, type Scope } from './access.ts';

export type Tally = Omit<TallyRow, 'kind'>;

/** The counts of one kind that intake keeps; store/tables.ts says what their columns mean. */
export function talliesOf(
  { store, viewer }: Scope,
  kind: TallyRow['kind'],
  only: { slot?: number; fromSlot?: number } = {},
): Promise<Tally[]> {
  let query = store.db
    .selectFrom('tallies')
    .select(['owner', 'name', 'detail', 'slot', 'count'])
    .where(inSight(viewer))
    .where('kind', '=', kind)
    .where('count', '>', 0);
  if (only.slot !== undefined) query = query.where('slot', '=', only.slot);
  if (only.fromSlot !== undefined)
    query = query.where('name', '=', '').where('detail', '=', '').where('slot', '>=', only.fromSlot);
  return query.execute();
}

export interface NamedCount {
  name: string;
  count: number;
}

/** Sums by name, the largest first. */
export function ranked(rows: NamedCount[]): NamedCount[] {
  const sums = new Map<string, number>();
  for (const { name, count } of rows) sums.set(name, (sums.get(name) ?? 0) + count);
  return [...sums]
    .map(([name, count]) => ({ name, count }))
    .sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1));
}
