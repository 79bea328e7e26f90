import type { Care } from '../care/care.ts';
import type { Guard } from '../guard/guard.ts';
import type { Config } from '../home/config.ts';
import type { Environment, Home } from '../home/home.ts';
import type { Housekeeper } from '../record/housekeeping/housekeeper.ts';
import type { Intake } from '../record/intake.ts';
import type { Follower } from '../record/transcripts/follower.ts';
import type { Store } from '../store/store.ts';
import type { Uplink, UplinkStatus } from '../team/laptop/uplink.ts';
import type { Live } from '../team/replicas.ts';
import type { keepOrders } from '../team/server/orders.ts';
import type { Meter } from './meter.ts';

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
  /** Where the record is forwarded to, after `connect`. */
  team: UplinkStatus | null;
}

/** The parts of a running daemon that requests use. `daemon/` builds it. */
export interface Services {
  home: Home;
  env: Environment;
  config(): Config;
  store: Store;
  intake: Intake;
  guard: Guard;
  /** For subscriptions: unlike `intake.stored`, it has what other replicas commit too. */
  live: Live;
  meter: Meter;
  uplink: Uplink;
  awaitOrders: ReturnType<typeof keepOrders>;
  housekeeper: Housekeeper;
  follower: Follower;
  care: Care;
  ownerToken: string;
  /** Resolves when queries will see all that has happened so far. */
  upToDate(): Promise<void>;
  status(): Promise<Status>;
}
