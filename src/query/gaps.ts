// A gap is a call that a transcript has and no hook reported, though its session has hooks and such a call fires one.
import { sql } from 'kysely';
import type { CallRow, SessionRow } from '../store/tables.ts';
import { inSight, type Scope } from './access.ts';
import type { Page } from './page.ts';

export const gapCountOf = (session: SessionRow): number => (session.hook_count > 0 ? session.unhooked_count : 0);

/** Newest first: those of one session, or of all. */
export function listGaps(
  { store, viewer }: Scope,
  sid: number | undefined,
  { limit, offset }: Page,
): Promise<CallRow[]> {
  const withGaps = store.db
    .selectFrom('sessions')
    .select('sid')
    .where(inSight(viewer))
    .where(sql<boolean>`hook_count > 0 and unhooked_count > 0`)
    .$if(sid !== undefined, (sessions) => sessions.where('sid', '=', sid ?? 0));
  return store.db
    .selectFrom('calls')
    .selectAll()
    .where('session', 'in', withGaps)
    .where((call) => call.and({ counted: 1, hooked: 0, hookless: 0 }))
    .orderBy('at', 'desc')
    .orderBy('id')
    .limit(limit)
    .offset(offset)
    .execute();
}
