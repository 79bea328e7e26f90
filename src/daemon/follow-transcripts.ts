import { existsSync } from 'node:fs';
import type { Config } from '../home/config.ts';
import type { Environment, Home } from '../home/home.ts';
import { log } from '../home/log.ts';
import type { Housekeeper } from '../record/housekeeping/housekeeper.ts';
import type { Intake } from '../record/intake.ts';
import { createFollower, type Follower } from '../record/transcripts/follower.ts';
import type { Parcel } from '../store/commit.ts';
import { LOCAL_OWNER as owner, type Store } from '../store/store.ts';

export function followTranscripts(
  home: Home,
  store: Store,
  intake: Intake,
  housekeeper: Housekeeper,
  config: () => Config,
  env: Environment,
): Follower {
  const commit = (parcels: Parcel[]) => intake.commit(owner, parcels);
  const follower = createFollower(
    { store, owner, commit, onSketch: housekeeper.offer, warn: (message) => log(home, message) },
    config,
    env,
  );
  // A replica's host is a server, whose own transcripts are no part of the record unless hooks are installed there.
  const watchIfWanted = () => (!store.shared || existsSync(home.runtime)) && follower.watch();
  if (store.shared) intake.stored.subscribe(watchIfWanted);
  watchIfWanted();
  return follower;
}
