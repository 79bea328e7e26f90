/** Data care in a running daemon. Its jobs run one after another, and hooks are answered all the while. */
import type { Guard } from '../guard/guard.ts';
import type { Config } from '../home/config.ts';
import type { Home } from '../home/home.ts';
import { log } from '../home/log.ts';
import { messageOf } from '../model/problem.ts';
import { createTurns } from '../model/turns.ts';
import type { Sealer } from '../privacy/sealer.ts';
import type { Housekeeper } from '../record/housekeeping/housekeeper.ts';
import type { Intake } from '../record/intake.ts';
import { captureOf } from '../record/policy.ts';
import { savedStart, saveStart } from '../record/session-files.ts';
import { LOCAL_OWNER, type Store } from '../store/store.ts';
import { type BulkWorker, openBulkWorker } from './bulk-worker.ts';
import type { Erasure } from './erase-session.ts';
import { clearLeftovers } from './leftovers.ts';
import { retentionCutoff } from './retention.ts';
import { type Selection, sessionsIn, shutOut } from './selection.ts';
import { dropSetAsideEvents } from './set-aside-events.ts';
import { isWipeDue, wipe } from './wipe.ts';

const ROUND_MS = 3600_000;
const WIPE_DELAY_MS = 2000;

interface CareParts {
  home: Home;
  config(): Config;
  store: Store;
  master: Sealer;
  intake: Intake;
  housekeeper: Housekeeper;
  guard: Guard;
}

export interface Rebuilt {
  sessions: number;
  redactedItems: number;
  failures: { sessionId: string; reason: string }[];
}

export function startCare({ home, config, store, master, intake, housekeeper, guard }: CareParts) {
  const stopping = new AbortController();
  let wipeTimer: Timer | undefined;
  const inTurn = createTurns();

  /** Ends with a wipe, after which nothing is left of what `work` deleted. */
  async function change<Result>(work: (worker: BulkWorker) => Promise<Result>): Promise<Result> {
    await using worker = await openBulkWorker(store, stopping.signal);
    const result = await work(worker);
    await wipe(store, housekeeper, worker);
    return result;
  }

  /** Only this file keeps a session that still runs under a privacy setting, once its row is gone. */
  function dropStart(sessionId: string): void {
    const start = savedStart(home, sessionId, master) ?? {};
    if (captureOf(config(), start) === captureOf(config())) saveStart(home, sessionId, {});
  }

  async function erase({ calls, inSteps }: BulkWorker, owner: number, erasures: Erasure[]): Promise<boolean[]> {
    const ids = new Set(erasures.map(({ id }) => id));
    await guard.collect();
    await guard.ledger.forget(owner, ids);
    const erased = await inSteps(erasures, (some) => calls.erase(owner, some));
    if (owner === LOCAL_OWNER) for (const id of ids) dropStart(id);
    await intake.emptyJournal();
    dropSetAsideEvents(home, master, ids);
    await guard.ledger.change(owner, { kind: 'refresh', of: 'all' });
    return erased;
  }

  async function choose(owner: number, selection: Selection, isOnlyHere: boolean) {
    const now = Date.now();
    await sessionsIn(store, owner, selection);
    await shutOut(store, owner, selection, now);
    // Read again, now that no import can add to them.
    const sessions = await sessionsIn(store, owner, selection);
    const time = 'before' in selection ? selection : { until: now };
    return { sessions, erasures: sessions.map(({ id }): Erasure => ({ id, ...time, isOnlyHere })) };
  }

  async function applyRetention(): Promise<void> {
    const before = await retentionCutoff(store, config().retention.days);
    if (!before) return;
    for (const { id: owner } of await store.db.selectFrom('users').select('id').execute()) {
      const { erasures } = await choose(owner, { before }, true);
      if (erasures.length === 0) continue;
      await change((worker) => erase(worker, owner, erasures));
      log(home, `Retention removed ${erasures.length} sessions from before ${new Date(before).toISOString()}.`);
    }
  }

  const finishWipe = async () => void ((await isWipeDue(store)) && (await change(async () => {})));

  function inBackground(job: () => unknown): void {
    inTurn(async () => stopping.signal.aborted || job()).catch((error) => log(home, messageOf(error)));
  }

  function round(): void {
    inBackground(() => clearLeftovers(home));
    inBackground(() => intake.settled().then(applyRetention));
    inBackground(finishWipe);
  }
  const timer = setInterval(round, ROUND_MS).unref();
  round();

  return {
    /** Returns the sessions that it removed. */
    forget: (owner: number, selection: Selection) =>
      inTurn(async () => {
        await intake.settled();
        const { sessions, erasures } = await choose(owner, selection, false);
        const erased = await change((worker) => erase(worker, owner, erasures));
        return sessions.filter((_, index) => erased[index]);
      }),

    /** For a team's server, which is told the ids a few at a time. One wipe follows the last of them. */
    forgetSessions: (owner: number, sessions: { id: string; until: number }[]) =>
      inTurn(async () => {
        await using worker = await openBulkWorker(store, stopping.signal);
        await erase(worker, owner, sessions);
        clearTimeout(wipeTimer);
        wipeTimer = setTimeout(inBackground, WIPE_DELAY_MS, finishWipe).unref();
      }),

    /** One owner's sessions, or everyone's. */
    rebuild: (only?: number): Promise<Rebuilt> =>
      inTurn(() =>
        change(async ({ calls, inSteps }) => {
          await intake.emptyJournal();
          const all = store.db.selectFrom('sessions').select(['sid', 'id', 'owner']).orderBy('sid');
          const sessions = await (only ? all.where('owner', '=', only) : all).execute();
          const { redact } = config().privacy;
          const rebuilt: Rebuilt = { sessions: 0, redactedItems: 0, failures: [] };
          for (const [owner, own] of Map.groupBy(sessions, (row) => row.owner)) {
            const sids = own.map(({ sid }) => sid);
            const results = await inSteps(sids, (some) => calls.rebuild(owner, some, redact));
            for (const [index, result] of results.entries()) {
              if (typeof result === 'string')
                rebuilt.failures.push({ sessionId: own[index]?.id ?? '', reason: result });
              else rebuilt.redactedItems += result;
            }
            await guard.ledger.change(owner, { kind: 'refresh', of: 'all' });
          }
          return { ...rebuilt, sessions: sessions.length - rebuilt.failures.length };
        }),
      ),

    finishWipe: (): Promise<void> => inTurn(finishWipe),

    async findDamage(owner: number) {
      await using worker = await openBulkWorker(store, stopping.signal);
      return await worker.calls.findDamage(owner);
    },

    async close(): Promise<void> {
      clearInterval(timer);
      stopping.abort();
      clearTimeout(wipeTimer);
      await inTurn(async () => {});
    },
  };
}
export type Care = ReturnType<typeof startCare>;
