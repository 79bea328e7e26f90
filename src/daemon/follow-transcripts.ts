import { existsSync } from 'node:fs';
import type { Config } from '../home/config.ts';
import type { Environment, Home } from '../home/home.ts';
import { log } from '../home/log.ts';
import type { Intake } from '../record/intake.ts';
import { createFollower, type Follower } from '../record/transcripts/follower.ts';
import type { Parcel } from '../store/commit.ts';
import { LOCAL_OWNER as owner, type Store } from '../store/store.ts';

/** After a hook, an agent is taken to be at work for this long. */
const LIVE_FOR_MS = 30_000;

export function followTranscripts(
  home: Home,
  store: Store,
  intake: Intake,
  config: () => Config,
  env: Environment,
): Follower {
  const commit = (parcels: Parcel[]) => intake.commit(owner, parcels);
  let lastHookAt = Number.NEGATIVE_INFINITY;
  intake.stored.subscribe(({ placed }) => {
    if (placed.some(({ record }) => record.hook)) lastHookAt = performance.now();
  });
  const hasLiveEvents = () => performance.now() - lastHookAt < LIVE_FOR_MS;
  const follower = createFollower(
    { store, owner, commit, hasLiveEvents, warn: (message) => log(home, message) },
    config,
    env,
  );
  // A replica's host is a server, whose own transcripts are no part of the record unless hooks are installed there.
  const watchIfWanted = () => (!store.shared || existsSync(home.runtime)) && follower.watch();
  if (store.shared) intake.stored.subscribe(watchIfWanted);
  watchIfWanted();
  return follower;
}
