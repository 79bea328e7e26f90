import type { Config } from '../home/config.ts';
import type { Home } from '../home/home.ts';
import { log } from '../home/log.ts';
import { createChannel } from '../model/channel.ts';
import type { SessionRecord } from '../model/item.ts';
import { messageOf } from '../model/problem.ts';
import { commit, type Deriver, type Parcel, withBodies } from '../store/commit.ts';
import type { OpenSession, PlacedRecord } from '../store/merge/batch.ts';
import { openDetails, projectIn } from '../store/session-details.ts';
import type { Store } from '../store/store.ts';
import { captureOf, hasCaptureRules, underCapture } from './policy.ts';
import { takeProbes } from './probes.ts';

/** What one commit added. The bodies of imported entries may be empty. */
export interface Stored {
  owner: number;
  placed: PlacedRecord[];
  /** Every session that changed, as it is now. */
  sessions: OpenSession[];
}

export const parcelsOf = (records: SessionRecord[]): Parcel[] =>
  [...Map.groupBy(records, (record) => record.sessionId)].map(([sessionId, group]) => ({
    sessionId,
    client: group[0]?.client ?? 'bridge',
    records: group,
  }));

const projectNamedBy = ({ item, facts }: SessionRecord) =>
  item.meta?.project ?? facts.find((fact) => fact.kind === 'session')?.cwd;

/** The last step of every way in: applies the privacy settings, commits, and tells the listeners. */
export function createCommitter(home: Home, store: Store, config: () => Config) {
  const stored = createChannel<Stored>((error) => log(home, `A listener failed: ${messageOf(error)}`));
  const derivers: Deriver[] = [];
  /** An excluded session has no row to keep its project in, and its later events may come from other folders. */
  const excluded = new Set<string>();

  async function underPolicy(owner: number, parcel: Parcel): Promise<Parcel> {
    const { sessionId } = parcel;
    const row = await store.db
      .selectFrom('sessions')
      .select(['owner', 'id', 'sealed'])
      .where('owner', '=', owner)
      .where('id', '=', sessionId)
      .executeTakeFirst();
    const project =
      (row && projectIn(openDetails(store.sealer, row))) ?? parcel.records.map(projectNamedBy).find(Boolean);
    const capture = !row && excluded.has(`${owner} ${sessionId}`) ? 'none' : captureOf(config(), project);
    if (capture === 'none') excluded.add(`${owner} ${sessionId}`);
    return capture === 'content'
      ? parcel
      : { ...parcel, packed: undefined, records: underCapture(capture, withBodies(parcel)) };
  }

  return {
    stored,
    /** Adds a step to every commit's transaction. */
    derive: (deriver: Deriver): void => void derivers.push(deriver),
    async commit(owner: number, parcels: Parcel[]): Promise<Stored> {
      parcels = await takeProbes(store, parcels);
      if (hasCaptureRules(config())) parcels = await Promise.all(parcels.map((parcel) => underPolicy(owner, parcel)));
      else excluded.clear();
      const { placed, sessions } = await commit(store, owner, parcels, derivers);
      const result = { owner, placed, sessions: [...sessions.values()] };
      if (placed.length > 0) stored.publish(result);
      return result;
    },
  };
}
export type Committer = ReturnType<typeof createCommitter>;
