import type { Ledger } from '../guard/ledger.ts';
import type { Channel } from '../model/channel.ts';
import type { Stored } from '../record/committer.ts';
import type { Intake } from '../record/intake.ts';
import { isOutage } from '../store/outage.ts';
import type { Store } from '../store/store.ts';
import { followCommits } from './follow-commits.ts';

const RETRY_MS = 250;

/** What any daemon of this store has committed. Of another's records it may have only the hooks, without their bodies. */
export type Live = Pick<Channel<Stored>, 'subscribe'>;

/** Keeps this daemon's subscriptions and guard in step with the other daemons of its store, if it has any. */
export async function joinReplicas(
  store: Store,
  intake: Intake,
  ledger: Ledger,
  onError: (error: unknown) => void,
): Promise<Live & { close(): void }> {
  const { peers } = store;
  if (!peers) return { subscribe: intake.stored.subscribe, close() {} };
  const unlessAway = (error: unknown) => isOutage(error) || onError(error);
  const commits = await followCommits(store, peers, intake, unlessAway);
  let isClosed = false;

  /** A stop that this replica has heard of must not go unread. */
  function reload(owner?: number): void {
    if (isClosed) return;
    ledger.reload(owner).catch((error) => (isOutage(error) ? setTimeout(reload, RETRY_MS, owner) : onError(error)));
  }

  ledger.alongside((tx, owner) => peers.tell({ topic: 'guard', owner }, tx));
  ledger.listen((owner, { kind }) => kind === 'decision' && peers.tell({ topic: 'guard', owner }).catch(unlessAway));
  const stopListening = peers.listen(
    (notice) => (notice.topic === 'guard' ? reload(notice.owner) : commits.hear(notice.owner, notice.revision)),
    () => {
      reload();
      commits.sweep().catch(unlessAway);
    },
  );
  return {
    subscribe: commits.subscribe,
    close() {
      isClosed = true;
      stopListening();
      commits.close();
    },
  };
}
