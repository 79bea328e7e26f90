import { LRUCache } from 'lru-cache';
import type { Config } from '../home/config.ts';
import type { Home } from '../home/home.ts';
import { log } from '../home/log.ts';
import { createChannel } from '../model/channel.ts';
import type { SessionRecord } from '../model/item.ts';
import { messageOf } from '../model/problem.ts';
import type { Sealer } from '../privacy/sealer.ts';
import { type Committed, type Parcel, withBodies } from '../store/commit.ts';
import { openDetails } from '../store/session-details.ts';
import { sessionRowOf } from '../store/session-row.ts';
import { LOCAL_OWNER, type Store } from '../store/store.ts';
import { createCommitThread } from './commit-thread.ts';
import { captureOf, hasCaptureRules, startIn, startNamedBy, underCapture } from './policy.ts';
import { PROBE, takeProbes } from './probes.ts';
import { type Start, savedStart } from './session-files.ts';

/** What one commit added. */
export interface Stored extends Pick<Committed, 'placed' | 'sessions'> {
  owner: number;
}

export const parcelsOf = (records: SessionRecord[]): Parcel[] =>
  [...Map.groupBy(records, (record) => record.sessionId)].map(([sessionId, group]) => ({
    sessionId,
    client: group[0]?.client ?? 'bridge',
    project: startNamedBy(group).project,
    records: group,
  }));

const MAX_REMEMBERED_STARTS = 10_000;

/** The last step of every way in: applies the privacy settings, commits, and tells the listeners. */
export function createCommitter(home: Home, store: Store, master: Sealer, config: () => Config) {
  const stored = createChannel<Stored>((error) => log(home, `A listener failed: ${messageOf(error)}`));
  const thread = createCommitThread(store);
  const derivers = new Map<string, () => boolean>();
  /** Where sessions began that have no row: an excluded one never gets one, and any other only with its first commit. */
  const starts = new LRUCache<string, Start>({ max: MAX_REMEMBERED_STARTS });

  async function startOf(owner: number, { sessionId, records }: Parcel): Promise<Start> {
    const row = await sessionRowOf(store, owner, sessionId);
    const key = `${owner} ${sessionId}`;
    const known = startIn(row && openDetails(store.sealer, row)) ?? starts.get(key);
    if (known) return known;
    // Its events may come from other folders by now, so what the guard saved at its start goes before theirs.
    const start = (owner === LOCAL_OWNER && savedStart(home, sessionId, master)) || startNamedBy(records);
    if (start.project !== undefined) starts.set(key, start);
    return start;
  }

  async function underPolicy(owner: number, parcel: Parcel): Promise<Parcel> {
    if (parcel.sessionId === PROBE.session_id) return parcel;
    const capture = captureOf(config(), await startOf(owner, parcel));
    return capture === 'content'
      ? parcel
      : { ...parcel, packed: undefined, records: underCapture(capture, withBodies(parcel)) };
  }

  /** What the privacy settings leave of these parcels. */
  const screen = (owner: number, parcels: Parcel[]): Promise<Parcel[]> =>
    Promise.all(parcels.map((parcel) => underPolicy(owner, parcel)));

  return {
    stored,
    screen,
    /** While it is wanted, every commit's transaction calls the `derive` of the module at this URL. */
    derive: (url: string, isWanted = () => true): void => void derivers.set(url, isWanted),
    close: thread.close,
    async commit(owner: number, parcels: Parcel[]): Promise<Committed> {
      parcels = await takeProbes(store, parcels);
      if (hasCaptureRules(config())) parcels = await screen(owner, parcels);
      const wanted = [...derivers].flatMap(([url, isWanted]) => (isWanted() ? url : []));
      const committed = await thread.commit(owner, parcels, wanted);
      const { placed, sessions } = committed;
      if (placed.length > 0) stored.publish({ owner, placed, sessions });
      return committed;
    },
  };
}
