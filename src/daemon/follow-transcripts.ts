import type { Config } from '../home/config.ts';
import type { Environment, Home } from '../home/home.ts';
import { log } from '../home/log.ts';
import type { Intake } from '../record/intake.ts';
import { createFollower, type Follower } from '../record/transcripts/follower.ts';
import type { Parcel } from '../store/commit.ts';
import { LOCAL_OWNER as owner, type Store } from '../store/store.ts';

export function followTranscripts(
  home: Home,
  store: Store,
  intake: Intake,
  config: () => Config,
  env: Environment,
): Follower {
  const commit = (parcels: Parcel[]) => intake.commit(owner, parcels);
  const follower = createFollower({ store, owner, commit, warn: (message) => log(home, message) }, config, env);
  // A team server's own folders are nobody's history, and each replica would read them.
  if (!store.shared) follower.watch();
  return follower;
}
