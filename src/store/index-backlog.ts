import type { IndexCursor, SearchIndex } from './search-index.ts';
import type { Store } from './store.ts';

export interface BehindSession {
  sid: number;
  /** Absent when it has to be indexed from its start. */
  cursor?: IndexCursor;
  items: number;
}

/** The owner's sessions that the index lags behind, the most recently active first. */
export async function sessionsBehind(store: Store, index: SearchIndex, owner: number): Promise<BehindSession[]> {
  const changed = await store.db
    .selectFrom('sessions')
    .select(['sid', 'next_seq', 'project_key', 'last_at'])
    .where('owner', '=', owner)
    .where('revision', '>', await index.revision(owner))
    .execute();
  const cursors = await index.cursors(changed.map((session) => session.sid));
  return changed
    .sort((a, b) => b.last_at - a.last_at)
    .map(({ sid, next_seq, project_key }) => {
      const saved = cursors.get(sid);
      const cursor = saved?.projectKey === project_key && saved.nextSeq <= next_seq ? saved : undefined;
      return { sid, cursor, items: next_seq - (cursor?.nextSeq ?? 0) };
    })
    .filter((session) => session.items > 0);
}

/** The owners that have changed since they were last indexed. */
export async function ownersBehind(store: Store, index: SearchIndex) {
  const owners = await store.db.selectFrom('users').select(['id', 'revision']).execute();
  const indexed = await index.revisions();
  return owners.filter(({ id, revision }) => revision !== (indexed.get(id) ?? 0));
}
