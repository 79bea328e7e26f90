import { sql } from 'kysely';
import { answerCalls } from '../model/worker-link.ts';
import { commit, type Parcel } from '../store/commit.ts';
import { openEngine } from '../store/open-engine.ts';
import { type Store, storeOn } from '../store/store.ts';
import { giveWay } from './give-way.ts';

giveWay();
let store: Store;

const calls = {
  async open(address: string, dataKey: Uint8Array): Promise<void> {
    store = storeOn(await openEngine(address), dataKey);
  },
  /** The caller has the records, so only their places go back. */
  async commit(owner: number, parcels: Parcel[], derivers: string[]) {
    const { placed, ...rest } = await commit(store, owner, parcels, derivers);
    // Left to pile up, an import's log is copied in bursts, and the journal's writes wait for the disk behind those.
    if (parcels.some(({ bookmark }) => bookmark))
      await sql`pragma wal_checkpoint(passive)`.execute(store.db).catch(() => {});
    const byRecord = new Map(placed.map((place) => [place.record, place]));
    const places = parcels.flatMap(({ records }) => records.map((record) => byRecord.get(record)));
    return {
      ...rest,
      sids: Float64Array.from(places, (place) => place?.session.row.sid ?? -1),
      seqs: Float64Array.from(places, (place) => place?.seq ?? -1),
    };
  },
  close: () => store.close(),
};
export type CommitCalls = typeof calls;

answerCalls(calls);
