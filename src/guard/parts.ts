import type { Config } from '../home/config.ts';
import type { Environment, Home } from '../home/home.ts';
import type { Sealer } from '../privacy/sealer.ts';
import type { Intake } from '../record/intake.ts';
import type { Follower } from '../record/transcripts/follower.ts';
import type { Store } from '../store/store.ts';
import type { Ledger } from './ledger.ts';
import type { Rulebook } from './rules/rulebook.ts';
import type { Watchlist } from './watchlist.ts';

/** What the pieces of the daemon's guard share. */
export interface GuardParts {
  home: Home;
  env: Environment;
  config(): Config;
  store: Store;
  master: Sealer;
  intake: Intake;
  follower: Follower;
  ledger: Ledger;
  rulebook: Rulebook;
  watchlist: Watchlist;
  /** For work that must never change a decision or fail a hook. */
  onError(error: unknown): void;
}
