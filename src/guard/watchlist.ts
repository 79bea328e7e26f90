import { LRUCache } from 'lru-cache';
import type { Home } from '../home/home.ts';
import type { SessionClient } from '../model/client.ts';
import type { Sealer } from '../privacy/sealer.ts';
import { sessionsById } from '../query/sessions.ts';
import type { Stored } from '../record/committer.ts';
import { savedProject, saveProject } from '../record/session-files.ts';
import { projectIn } from '../store/session-details.ts';
import type { Store } from '../store/store.ts';

const MAX_WATCHED_SESSIONS = 10_000;

/** A session that has sent this daemon a hook. An import never makes one, so no limit stops a session of the past. */
export interface Watched {
  owner: number;
  sessionId: string;
  client: SessionClient;
  /** It runs on this machine, so its project's rules may be read. */
  isLocal: boolean;
  project: string | undefined;
  /** Resolves when `project` is the one that the session began in. */
  ready: Promise<void>;
}

export const sessionIn = async (store: Store, owner: number, sessionId: string) =>
  (await sessionsById({ store, viewer: { owner } }, [sessionId]))[0];

export function createWatchlist(home: Home, store: Store, master: Sealer) {
  const sessions = new LRUCache<string, Watched>({ max: MAX_WATCHED_SESSIONS });
  const find = (owner: number, sessionId: string) => sessions.get(`${owner} ${sessionId}`);

  function settle(watched: Watched, project: string | undefined): void {
    watched.project = project;
    if (watched.isLocal) saveProject(home, watched.sessionId, project, master);
  }

  async function lookUpProject(watched: Watched): Promise<void> {
    const { owner, sessionId, isLocal } = watched;
    const known = await sessionIn(store, owner, sessionId).catch(() => undefined);
    const saved = isLocal ? savedProject(home, sessionId, master) : undefined;
    settle(watched, (known && projectIn(known.details)) ?? saved ?? watched.project);
  }

  return {
    find,
    /** `project` is the one that this event names, which holds only for a session's first. */
    watch(seen: Omit<Watched, 'ready'>): Watched {
      const known = find(seen.owner, seen.sessionId);
      if (known) return known;
      const watched = { ...seen, ready: Promise.resolve() };
      watched.ready = lookUpProject(watched);
      sessions.set(`${seen.owner} ${seen.sessionId}`, watched);
      return watched;
    },
    follow({ owner, sessions: changed }: Stored): void {
      for (const { row, details } of changed) {
        const watched = find(owner, row.id);
        const project = row.state === 'ended' ? undefined : projectIn(details);
        if (row.state === 'ended') sessions.delete(`${owner} ${row.id}`);
        if (watched?.isLocal && row.state === 'ended') saveProject(home, row.id, undefined);
        if (watched && project !== undefined && watched.project !== project) settle(watched, project);
      }
    },
  };
}
export type Watchlist = ReturnType<typeof createWatchlist>;
