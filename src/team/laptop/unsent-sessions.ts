import type { Config } from '../../home/config.ts';
import { startIn } from '../../record/policy.ts';
import { openDetails } from '../../store/session-details.ts';
import { LOCAL_OWNER, type Store } from '../../store/store.ts';
import { type Connection, readSaved, serverKeyOf, sharedOf } from './connection.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    /** How far a session has been sent to a server. `sealed` is a ReplayPosition. It outlives the session until the server knows. */
    forwarded: { owner: number; session_id: string; server: number; sid: number; next_seq: number; sealed: Uint8Array };
  }
}

/** The sessions that have items to send, the most recently active first. */
export async function unsentSessions(store: Store, connection: Connection, config: Config) {
  const rows = await store.db
    .selectFrom('sessions')
    .leftJoin('forwarded', (join) =>
      join
        .onRef('forwarded.owner', '=', 'sessions.owner')
        .onRef('forwarded.session_id', '=', 'sessions.id')
        .on('forwarded.server', '=', serverKeyOf(store, connection))
        .onRef('forwarded.sid', '=', 'sessions.sid'),
    )
    .select(['sessions.sid', 'sessions.owner', 'id', 'client', 'last_at', 'sessions.next_seq', 'sessions.sealed'])
    .select(['forwarded.next_seq as sent', 'forwarded.sealed as position'])
    .where('sessions.owner', '=', LOCAL_OWNER)
    .where('revision', '>', (await readSaved(store, 'team revision')) ?? 0)
    .where(({ eb, fn, lit }) => eb('sessions.next_seq', '>', fn.coalesce('forwarded.next_seq', lit(0))))
    .execute();
  return rows
    .map((row) => ({ ...row, shared: sharedOf(connection, config, startIn(openDetails(store.sealer, row))) }))
    .filter(({ shared }) => shared !== 'none')
    .sort((a, b) => b.last_at - a.last_at);
}

/** Sessions that were sent, and have been forgotten here since. */
export async function forgottenSessions(store: Store, connection: Connection) {
  return store.db
    .selectFrom('forwarded')
    .innerJoin('tombstones', (join) =>
      join
        .onRef('tombstones.owner', '=', 'forwarded.owner')
        .on((is) => is('tombstones.session_id', 'in', [is.ref('forwarded.session_id'), is.val('*')])),
    )
    .select(({ fn }) => ['forwarded.session_id as id', fn.max('until_at').as('until')])
    .where('forwarded.server', '=', serverKeyOf(store, connection))
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom('sessions').select('sid').whereRef('sessions.sid', '=', 'forwarded.sid'))),
    )
    .groupBy('forwarded.session_id')
    .execute();
}
