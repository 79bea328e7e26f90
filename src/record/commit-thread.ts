/**
 * Chooses the thread for each commit. A few events are committed right here, which is quickest and needs no further
 * memory. A flood or an import goes to a Worker, so that hooks never wait behind it, and so does all that comes in
 * between, since after bulk work even a small commit may have the log to tidy.
 */
import { createTurns } from '../model/turns.ts';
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

type Link = WorkerLink<CommitCalls>;

export function createCommitThread(store: Store) {
  let worker: Link | undefined;
  let idleTimer: Timer | undefined;
  const inTurn = createTurns();

  const rest = (): Promise<void> =>
    inTurn(async () => {
      clearTimeout(idleTimer);
      await worker?.close(worker.calls.close).catch(() => {});
    });

  /** Nothing if it does not start, as after the package was removed. This thread can still commit then. */
  async function start(): Promise<Link | undefined> {
    const started = startWorker<CommitCalls>(new URL('./commit.worker.ts', import.meta.url));
    await started.calls.open(store.address, store.dataKey).catch(() => started.end());
    return started.hasEnded() ? undefined : started;
  }

  async function inWorker({ calls }: Link, owner: number, parcels: Parcel[], derivers: string[]): Promise<Committed> {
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

  async function inBestThread(owner: number, parcels: Parcel[], derivers: string[]): Promise<Committed> {
    if (parcels.some((parcel) => parcel.alongside)) return commit(store, owner, parcels, derivers);
    const needsWorker = isBulk(parcels);
    if (worker?.hasEnded()) worker = undefined;
    if (needsWorker) {
      clearTimeout(idleTimer);
      worker ??= await start();
    }
    if (!worker) return commit(store, owner, parcels, derivers);
    return inWorker(worker, owner, parcels, derivers).finally(() => {
      if (needsWorker) idleTimer = setTimeout(rest, WORKER_IDLE_MS).unref();
    });
  }

  return {
    /** On an embedded store, which has one writer, the commits of all owners take turns. */
    commit: (owner: number, parcels: Parcel[], derivers: string[]): Promise<Committed> =>
      store.shared ? commit(store, owner, parcels, derivers) : inTurn(() => inBestThread(owner, parcels, derivers)),
    close: rest,
  };
}
