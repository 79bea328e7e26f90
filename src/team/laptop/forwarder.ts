/**
 * Sends each session's items in commit order, and moves its cursor only once the server has committed them. After a
 * crash or a lost answer the same items go again under the same names, and the server takes each name once.
 */

import type { Config } from '../../home/config.ts';
import { type ReplayPosition, replay, replayStart } from '../../record/transcripts/replay.ts';
import type { Row } from '../../store/engine.ts';
import { LOCAL_OWNER, type Store } from '../../store/store.ts';
import { unlessDamaged } from '../../store/unless-damaged.ts';
import { MAX_ITEMS_PER_MESSAGE, type SentItem } from '../protocol.ts';
import { callServer } from './call-server.ts';
import { type Connection, save, serverKeyOf } from './connection.ts';
import { outgoingItem } from './outgoing-item.ts';
import { forgottenSessions, unsentSessions } from './unsent-sessions.ts';

const MESSAGE_CHARACTERS = 1024 * 1024;
/** After this the most recently active session goes first again, so live events overtake a long history. */
const STEP_MS = 1000;
const FORGOTTEN_PER_MESSAGE = 50;

const placeOf = (sessionId: string) => `forwarded ${sessionId}`;

export function createForwarder(
  store: Store,
  connection: Connection,
  stopped: AbortSignal,
  warn: (text: string) => void,
) {
  const { db, sealer } = store;
  const server = serverKeyOf(store, connection);
  const cursors = new Map<string, Row<'forwarded'>>();
  let items: SentItem[] = [];
  let characters = 0;

  const saveCursors = (rows: Row<'forwarded'>[]) =>
    store.transact((tx) => tx.put('forwarded', rows, ['owner', 'session_id', 'server']));
  const cursorOf = ({ id, sid }: { id: string; sid: number }, position: ReplayPosition): Row<'forwarded'> => {
    const sealed = sealer.sealJson(placeOf(id), position);
    return { owner: LOCAL_OWNER, session_id: id, server, sid, next_seq: position.seq, sealed };
  };
  /** Sessions that have no row yet. Each gets one before any of it leaves, so that `forget` always reaches the server. */
  const unlisted = new Map<string, Row<'forwarded'>>();

  async function flush(): Promise<void> {
    if (unlisted.size > 0) await saveCursors([...unlisted.values()]);
    unlisted.clear();
    const { refused = [] } = items.length > 0 ? await callServer(connection, 'records', { items }, stopped) : {};
    for (const reason of refused) warn(`${connection.url} refused an item: ${reason}`);
    if (cursors.size > 0) await saveCursors([...cursors.values()]);
    reset();
  }

  function reset(): void {
    [items, characters] = [[], 0];
    cursors.clear();
  }

  async function sendForgotten(): Promise<void> {
    const forgotten = await forgottenSessions(store, connection);
    while (forgotten.length > 0) {
      const sessions = forgotten.splice(0, FORGOTTEN_PER_MESSAGE);
      await callServer(connection, 'forget', { sessions }, stopped);
      const ids = sessions.map(({ id }) => id);
      await store.transact(({ db }) =>
        db.deleteFrom('forwarded').where('server', '=', server).where('session_id', 'in', ids).execute(),
      );
    }
  }

  /** Sends for a short while. Resolves to whether that was all that had been committed when it began. */
  return async function step(config: Config): Promise<boolean> {
    reset();
    unlisted.clear();
    const owner = db.selectFrom('users').select('revision').where('id', '=', LOCAL_OWNER);
    const { revision } = await owner.executeTakeFirstOrThrow();
    const sessions = await unsentSessions(store, connection, config);
    await sendForgotten();
    const deadline = performance.now() + STEP_MS;

    for (const session of sessions) {
      const { id, position: sealed } = session;
      const saved = sealed && unlessDamaged(() => sealer.openJson<ReplayPosition>(placeOf(id), sealed));
      const position = saved ?? replayStart();
      if (!saved) unlisted.set(session.id, cursorOf(session, position));
      for await (const records of replay(store, session, position, ({ message }) => warn(message))) {
        for (const { record } of records) {
          const item = outgoingItem(record, session.shared === 'content');
          if (!item) continue;
          if (items.length === MAX_ITEMS_PER_MESSAGE || characters + item.body.length > MESSAGE_CHARACTERS)
            await flush();
          items.push(item);
          characters += item.body.length;
        }
        cursors.set(session.id, cursorOf(session, position));
        if (performance.now() > deadline) return flush().then(() => false);
      }
      // Past a damaged block at its end.
      if (position.seq < session.next_seq)
        cursors.set(session.id, cursorOf(session, { ...position, seq: session.next_seq }));
    }
    await flush();
    await store.transact((tx) => save(store, tx, 'team revision', revision));
    return true;
  };
}
