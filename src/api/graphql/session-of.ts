import { Problem } from '../../model/problem.ts';
import { type Session, sessionsBySid } from '../../query/sessions.ts';
import type { Context } from './context.ts';

/** The session that a row belongs to. */
export async function sessionOf(context: Context, row: { session: number }): Promise<Session> {
  const session = await context.sessions.getOrInsertComputed(row.session, (sid) => context.load(sessionsBySid, sid));
  if (!session) throw new Problem('not_found', 'The session was forgotten while it was being read.');
  return session;
}
