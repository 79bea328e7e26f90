// What has been forgotten, so that nothing brings it back. A tombstone refuses items up to its time and no later ones.
import type { Generated } from 'kysely';
import type { Transaction } from './engine.ts';

declare module './tables.ts' {
  interface Tables {
    /** Covers the project's sessions that the store has never seen. `key` is the fingerprint of its folder. */
    forgotten_projects: { owner: number; key: number; until_at: number };
    /** Rows were deleted or rewritten, and the index or the file's unused room may still hold traces of them. */
    unwiped: { id: Generated<number>; owner: number; session: number | null };
  }
}

export const ANY_SESSION = '*';

/** For each of these sessions, the time up to which its items are refused. */
export async function forgottenUntil(tx: Transaction, owner: number, sessionIds: string[]) {
  const ids = [...new Set([ANY_SESSION, ...sessionIds])].map((id) => [owner, id]);
  const rows = await tx.find('tombstones', ['owner', 'session_id'], ids);
  const times = new Map(rows.map((row) => [row.session_id, row.until_at]));
  return (sessionId: string): number => Math.max(times.get(sessionId) ?? -1, times.get(ANY_SESSION) ?? -1);
}

export async function putTombstone(tx: Transaction, owner: number, sessionId: string, until: number): Promise<void> {
  const [known] = await tx.find('tombstones', ['owner', 'session_id'], [[owner, sessionId]]);
  const until_at = Math.max(Math.floor(until), known?.until_at ?? 0);
  await tx.put('tombstones', [{ owner, session_id: sessionId, until_at }], ['owner', 'session_id']);
}

/** A new session of a forgotten project gets a tombstone of its own, since its later items may name no project. */
export async function inheritTombstones(
  tx: Transaction,
  owner: number,
  newcomers: { sessionId: string; projectKey: number; at: number }[],
): Promise<void> {
  const keys = [...new Set(newcomers.map(({ projectKey }) => projectKey))].map((key) => [owner, key]);
  for (const { key, until_at } of await tx.find('forgotten_projects', ['owner', 'key'], keys)) {
    for (const { sessionId, projectKey, at } of newcomers) {
      if (projectKey === key && Math.floor(at) <= until_at && sessionId !== ANY_SESSION)
        await putTombstone(tx, owner, sessionId, until_at);
    }
  }
}
