import { Problem } from '../model/problem.ts';
import { requireSession } from '../query/sessions.ts';
import type { Store } from '../store/store.ts';
import { ANY_SESSION, putTombstone } from '../store/tombstones.ts';

/** What to forget. A session goes whole, so `before` takes those whose last event is earlier. */
export type Selection = { session: string } | { project: string } | { before: number };

/** Only ever the owner's own sessions, also for an admin. */
export async function sessionsIn(store: Store, owner: number, selection: Selection) {
  if ('session' in selection) return [(await requireSession({ store, viewer: { owner } }, selection.session)).row];
  if ('before' in selection && selection.before > Date.now())
    throw new Problem('invalid', 'That time lies in the future, and nothing could be recorded until then.');
  const own = store.db.selectFrom('sessions').select(['id', 'first_at', 'last_at']).where('owner', '=', owner);
  const chosen =
    'project' in selection
      ? own.where('project_key', '=', store.sealer.fingerprint(selection.project))
      : own.where('last_at', '<', selection.before);
  // Forks go before their parents, which spares counting the responses that they copied for them first.
  return chosen.orderBy('last_at', 'desc').orderBy('sid').execute();
}

/** Keeps out what the selection covers and the store has not seen yet. */
export function shutOut(store: Store, owner: number, selection: Selection, now: number): Promise<void> {
  return store.transact(async (tx) => {
    if ('before' in selection) await putTombstone(tx, owner, ANY_SESSION, selection.before - 1);
    if (!('project' in selection)) return;
    const key = store.sealer.fingerprint(selection.project);
    await tx.put('forgotten_projects', [{ owner, key, until_at: now }], ['owner', 'key']);
  });
}
