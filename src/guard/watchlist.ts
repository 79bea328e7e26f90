import { LRUCache } from 'lru-cache';
import type { Home } from '../home/home.ts';
import type { SessionClient } from '../model/client.ts';
import type { Sealer } from '../privacy/sealer.ts';
import { sessionsById } from '../query/sessions.ts';
import type { Stored } from '../record/committer.ts';
import { startIn } from '../record/policy.ts';
import { type Start, savedStart, saveStart } from '../record/session-files.ts';
import { LOCAL_OWNER, type Store } from '../store/store.ts';

const MAX_WATCHED_SESSIONS = 10_000;

/** A session that has sent this daemon a hook. An import never makes one, so no limit stops a session of the past. */
export interface Watched extends Start {
  owner: number;
  sessionId: string;
  client: SessionClient;
  /** It runs on this machine, so its project's rules may be read. */
  isLocal: boolean;
  /** Resolves when `project` and `folder` are those that the session began in. */
  ready: Promise<void>;
}

export const sessionIn = async (store: Store, owner: number, sessionId: string) =>
  (await sessionsById({ store, viewer: { owner } }, [sessionId]))[0];

export function createWatchlist(home: Home, store: Store, master: Sealer) {
  const sessions = new LRUCache<string, Watched>({ max: MAX_WATCHED_SESSIONS });
  const find = (owner: number, sessionId: string) => sessions.get(`${owner} ${sessionId}`);

  function settle(watched: Watched, { project, folder }: Start): void {
    Object.assign(watched, { project, folder: folder ?? watched.folder });
    if (watched.isLocal) saveStart(home, watched.sessionId, watched, master);
  }

  async function recordedStart(owner: number, sessionId: string, isLocal: boolean): Promise<Start | undefined> {
    const known = await sessionIn(store, owner, sessionId).catch(() => undefined);
    return startIn(known?.details) ?? (isLocal ? savedStart(home, sessionId, master) : undefined);
  }

  return {
    find,
    /** Also for a session that has sent this daemon no hook. */
    async startOf(owner: number, sessionId: string): Promise<Start> {
      const watched = find(owner, sessionId);
      await watched?.ready;
      return watched ?? (await recordedStart(owner, sessionId, owner === LOCAL_OWNER)) ?? {};
    },
    /** `project` and `folder` are those that this event names, which hold only for a session's first. */
    watch(seen: Omit<Watched, 'ready'>): Watched {
      const { owner, sessionId, isLocal } = seen;
      const known = find(owner, sessionId);
      if (known) return known;
      const ready = recordedStart(owner, sessionId, isLocal).then((start) => settle(watched, start ?? seen));
      const watched: Watched = { ...seen, ready };
      sessions.set(`${owner} ${sessionId}`, watched);
      return watched;
    },
    follow({ owner, sessions: changed }: Stored): void {
      for (const { row, details } of changed) {
        const [watched, start] = [find(owner, row.id), startIn(details)];
        if (!watched) continue;
        if (row.state === 'ended') {
          sessions.delete(`${owner} ${row.id}`);
          if (watched.isLocal) saveStart(home, row.id, {});
        } else if (start && (start.project !== watched.project || (start.folder ?? watched.folder) !== watched.folder))
          settle(watched, start);
      }
    },
  };
}
export type Watchlist = ReturnType<typeof createWatchlist>;
