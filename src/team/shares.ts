/** An owner's grant that lets one admin read one session's content. query/access.ts applies it. */
import { Problem } from '../model/problem.ts';
import type { Scope } from '../query/access.ts';
import { requireSession } from '../query/sessions.ts';
import { requireUser } from './users.ts';

const LIFE_MS = 30 * 24 * 3600_000;

export interface Share {
  sessionId: string;
  reader: string;
  expiresAt: number;
}

async function keyOf({ store, viewer: { owner } }: Scope, sessionName: string, readerName: string) {
  const { row } = await requireSession({ store, viewer: { owner } }, sessionName);
  const reader = await requireUser(store, readerName).catch(() => undefined);
  if (reader?.role !== 'admin') throw new Problem('not_found', 'There is no admin of that name.');
  return { reader: reader.id, owner, session_id: row.id };
}

export async function shareSession(scope: Scope, sessionName: string, reader: string): Promise<Share> {
  const row = { ...(await keyOf(scope, sessionName, reader)), expires_at: Date.now() + LIFE_MS };
  await scope.store.transact((tx) => tx.put('shares', [row], ['reader', 'owner', 'session_id']));
  return { sessionId: row.session_id, reader, expiresAt: row.expires_at };
}

/** Resolves to whether it was shared. */
export async function unshareSession(scope: Scope, sessionName: string, reader: string): Promise<boolean> {
  const key = await keyOf(scope, sessionName, reader);
  const gone = await scope.store.transact(({ db }) =>
    db
      .deleteFrom('shares')
      .where((is) => is.and(key))
      .returning('reader')
      .execute(),
  );
  return gone.length > 0;
}

export const listShares = ({ store, viewer }: Scope): Promise<Share[]> =>
  store.db
    .selectFrom('shares')
    .innerJoin('users', 'users.id', 'shares.reader')
    .select(['session_id as sessionId', 'name as reader', 'expires_at as expiresAt'])
    .where('owner', '=', viewer.owner)
    .where('expires_at', '>', Date.now())
    .orderBy('expires_at', 'desc')
    .execute();
