/**
 * Chooses the thread for each commit. A few events are committed right here, which is quickest and needs no further
 * memory. A flood or an import goes to a Worker, so that hooks never wait behind it, and so does all that comes in
 * between, since after bulk work even a small commit may have the log to tidy.
 */
import { startWorker, type WorkerLink } from '../model/worker-link.ts';
import { type Committed, commit, type Parcel } from '../store/commit.ts';
import type { Store } from '../store/store.ts';
import type { CommitCalls } from './commit.worker.ts';

const BULK_RECORDS = 150;
const BULK_BYTES = 1024 * 1024;
const WORKER_IDLE_MS = 2000;

function isBulk(parcels: Parcel[]): boolean {
  const records = parcels.flatMap((parcel) => parcel.records);
  return (
    records.length + parcels.length >= BULK_RECORDS ||
    records.reduce((sum, { item }) => sum + item.body.length, 0) >= BULK_BYTES
  );
}

/** Its caller makes one commit at a time, unless the store is shared. */
export function createCommitThread(store: Store) {
  let worker: WorkerLink<CommitCalls> | undefined;
  let idleTimer: Timer | undefined;
  let lastCommit: Promise<unknown> = Promise.resolve();

  async function rest(): Promise<void> {
    const ending = worker;
    worker = undefined;
    clearTimeout(idleTimer);
    await lastCommit.catch(() => {});
    await ending?.close(ending.calls.close).catch(() => {});
  }

  async function start(): Promise<WorkerLink<CommitCalls>> {
    const started = startWorker<CommitCalls>(new URL('./commit.worker.ts', import.meta.url));
    await started.calls.open(store.address, store.dataKey).catch((error) => {
      started.end();
      throw error;
    });
    return started;
  }

  async function inWorker(owner: number, parcels: Parcel[], derivers: string[]): Promise<Committed> {
    worker ??= await start();
    const { calls } = worker;
    const { sids, seqs, ...rest } = await store.yieldTo(() => calls.commit(owner, parcels, derivers));
    const sessions = new Map(rest.sessions.map((session) => [session.row.sid, session]));
    const placed = parcels
      .flatMap(({ records }) => records)
      .flatMap((record, index) => {
        const session = sessions.get(sids[index] as number);
        return session ? { session, seq: seqs[index] as number, record } : [];
      });
    return { ...rest, placed };
  }

  return {
    commit(owner: number, parcels: Parcel[], derivers: string[]): Promise<Committed> {
      const mustStay = store.shared || parcels.some((parcel) => parcel.alongside);
      const needsWorker = !mustStay && isBulk(parcels);
      if (worker?.hasEnded()) worker = undefined;
      if (mustStay || !(worker || needsWorker)) return commit(store, owner, parcels, derivers);
      if (needsWorker) clearTimeout(idleTimer);
      const committed = inWorker(owner, parcels, derivers).finally(() => {
        if (needsWorker) idleTimer = setTimeout(rest, WORKER_IDLE_MS).unref();
      });
      lastCommit = committed;
      return committed;
    },
    close: rest,
  };
}
