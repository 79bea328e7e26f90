import type { Guard } from '../guard/guard.ts';
import type { Config } from '../home/config.ts';
import type { Environment, Home } from '../home/home.ts';
import type { Housekeeper } from '../record/housekeeping/housekeeper.ts';
import type { Intake } from '../record/intake.ts';
import type { Follower } from '../record/transcripts/follower.ts';
import type { Store } from '../store/store.ts';

/** What `hookline status` prints while the daemon runs. */
export interface Status {
  running: true;
  pid: number;
  version: string;
  url: string | null;
  /** Why there is no `url`. */
  webProblem: string | null;
  /** Why events cannot be stored or indexed now. */
  storeProblem: string | null;
  socket: string;
  /** Events and files not yet stored and indexed: the sum of `waiting`. */
  backlog: number;
  waiting: Record<string, number>;
}

/** The parts of a running daemon that requests use. `daemon/` builds it. */
export interface Services {
  home: Home;
  env: Environment;
  config(): Config;
  store: Store;
  intake: Intake;
  guard: Guard;
  housekeeper: Housekeeper;
  follower: Follower;
  ownerToken: string;
  /** Resolves when queries will see all that has happened so far. */
  upToDate(): Promise<void>;
  status(): Promise<Status>;
}
