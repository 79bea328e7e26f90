/**
 * Decides when the work behind a commit is done: indexing shortly after it, repacking once a session has gone quiet,
 * and giving room back when all is quiet. One Worker does it in short jobs, so that indexing never waits long. What is
 * due is read from the store each time, so nothing is forgotten in a crash. With nothing due, no timer runs.
 */
import type { Home } from '../../home/home.ts';
import { log } from '../../home/log.ts';
import { messageOf } from '../../model/problem.ts';
import { ownersBehind, sessionsBehind } from '../../store/index-backlog.ts';
import { openIndex } from '../../store/open-index.ts';
import { looseSessions } from '../../store/repack.ts';
import { IndexDamage, type SearchIndex } from '../../store/search-index.ts';
import type { Store } from '../../store/store.ts';
import type { Job } from './housekeeping.worker.ts';
import { createJobRunner } from './job-runner.ts';
import type { Sketch } from './sketch.ts';

/** Commits that come within this time are indexed together. */
const INDEX_DELAY_MS = 200;
/** Each step rewrites a part of the index, so under a flood or an import there are fewer. A search starts one at once. */
const BUSY_INDEX_DELAY_MS = 800;
/** While the indexer is behind, sketches wait up to this many terms. */
const MAX_SKETCHED_TERMS = 4_000_000;
/** A session that gained nothing between two rounds is quiet. */
const ROUND_MS = 5000;
const RETRY_MS = 30_000;
/** A session that is never quiet is repacked at this size. */
const MAX_LOOSE_BYTES = 256 * 1024 * 1024;
/** After more new items than this in one round, indexing needs the time, and repacking waits. */
const BUSY_ITEMS = 2000;
/** A search waits for a backlog up to this size. Behind a larger one, such as an import, it waits only a moment. */
const MAX_AWAITED_ITEMS = 5000;
const MAX_WAIT_MS = 10_000;
const MAX_WAIT_IN_IMPORT_MS = 300;

export function startHousekeeper(home: Home, store: Store) {
  const index = openIndex(home, store);
  const jobs = createJobRunner({ home, address: store.address, dataKey: store.dataKey }, index.clear);
  let indexTimer: Timer | undefined;
  let roundTimer: Timer | undefined;
  let lengths = new Map<number, number>();
  const sketches: Sketch[] = [];
  let sketchedTerms = 0;
  let wasNudged = false;
  let newItems = 0;
  let isIndexStale = false;
  let isUntidy = false;
  let isClosed = false;
  let failure: string | undefined;

  function takeSketches(): Sketch[] {
    sketchedTerms = 0;
    return sketches.splice(0);
  }

  async function finish(job: Job): Promise<void> {
    isUntidy = job.kind !== 'tidy';
    scheduleRound(ROUND_MS);
    const jobNow = () => (job.kind === 'index' ? { ...job, sketches: takeSketches() } : job);
    while (!isClosed && !(await jobs.run(jobNow)));
  }

  function noteFailure(error: unknown): void {
    if (isClosed) return;
    if (failure !== messageOf(error))
      log(home, `Indexing or repacking failed, and will be tried again: ${messageOf(error)}`);
    failure = messageOf(error);
    scheduleRound(RETRY_MS);
  }

  /** Items that are stored and not yet searchable. */
  async function backlog(owner?: number): Promise<number> {
    async function list() {
      const owners = owner === undefined ? await ownersBehind(store, index) : [{ id: owner }];
      return Promise.all(owners.map(({ id }) => sessionsBehind(store, index, id)));
    }
    const behind = await list().catch((error) =>
      error instanceof IndexDamage ? startAnew(error).then(list) : Promise.reject(error),
    );
    return behind.flat().reduce((sum, session) => sum + session.items, 0);
  }

  /** Resolves when all that is committed now is searchable. */
  const indexAll = () => finish({ kind: 'index', sketches: [] });

  async function round(): Promise<void> {
    const wasQuiet = !wasNudged;
    const isBusy = newItems > BUSY_ITEMS;
    wasNudged = false;
    newItems = 0;
    if ((await backlog()) > 0) await indexAll();
    const loose = await looseSessions(store);
    const due = loose.filter(
      ({ sid, next_seq, loose_bytes }) => (!isBusy && lengths.get(sid) === next_seq) || loose_bytes > MAX_LOOSE_BYTES,
    );
    lengths = new Map(loose.map(({ sid, next_seq }) => [sid, next_seq]));
    if (due.length > 0) await finish({ kind: 'repack', sessions: due.map(({ sid }) => sid) });
    if (!wasQuiet || wasNudged || due.length < loose.length) isUntidy = true;
    else {
      if (isUntidy) await finish({ kind: 'tidy' });
      await jobs.rest();
    }
    failure = undefined;
  }

  function scheduleRound(delay: number): void {
    if (isClosed) return;
    // The timer stays set while its round runs, so that rounds never overlap.
    roundTimer ??= setTimeout(async () => {
      await round().catch(noteFailure);
      roundTimer = undefined;
      if (failure) scheduleRound(RETRY_MS);
      else if (wasNudged || isUntidy) scheduleRound(ROUND_MS);
    }, delay);
  }

  /** To be called after each commit. */
  function nudge(items = 0): void {
    newItems += items;
    wasNudged = true;
    isIndexStale = true;
    if (isClosed || failure) return;
    indexTimer ??= setTimeout(
      async () => {
        isIndexStale = false;
        await indexAll().catch(noteFailure);
        indexTimer = undefined;
        if (isIndexStale) nudge();
      },
      newItems > BUSY_ITEMS ? BUSY_INDEX_DELAY_MS : INDEX_DELAY_MS,
    );
  }

  async function startAnew(damage: unknown): Promise<void> {
    log(home, `The search index is damaged, and is built again: ${messageOf(damage)}`);
    await jobs.reset();
    nudge();
  }

  async function awaitIndex(owner: number): Promise<number> {
    const items = await backlog(owner);
    if (items === 0) return 0;
    const timeout = Promise.withResolvers<false>();
    const timer = setTimeout(timeout.resolve, items > MAX_AWAITED_ITEMS ? MAX_WAIT_IN_IMPORT_MS : MAX_WAIT_MS, false);
    const indexed = indexAll().then(() => true, noteFailure);
    const isCaughtUp = await Promise.race([indexed, timeout.promise]).finally(() => clearTimeout(timer));
    return isCaughtUp ? 0 : backlog(owner);
  }

  async function rebuildIndex(): Promise<void> {
    takeSketches();
    await jobs.reset();
    await indexAll();
  }

  scheduleRound(0);
  return {
    nudge,
    offer(sketch: Sketch): void {
      for (const { terms } of sketch.chunks) sketchedTerms += terms.length;
      if (sketchedTerms <= MAX_SKETCHED_TERMS) sketches.push(sketch);
    },
    backlog,
    indexAll,
    rebuildIndex,
    /** Why the last attempt failed, until one succeeds. */
    failure: () => failure,

    /** Reads the index once it has caught up. `backlog` is how many of the owner's items it still lacks. */
    async withIndex<Result>(
      owner: number,
      read: (index: SearchIndex, backlog: number) => Promise<Result>,
    ): Promise<Result> {
      const attempt = async () => read(index, await awaitIndex(owner));
      return attempt().catch(async (error) => {
        if (!(error instanceof IndexDamage)) throw error;
        await startAnew(error);
        return attempt();
      });
    },

    /** For sessions that are gone from the store, or whose items have changed. Those that remain are indexed again. */
    async dropFromIndex(sessions: number[]): Promise<void> {
      takeSketches();
      await finish({ kind: 'drop', sessions }).catch(rebuildIndex);
      nudge();
    },

    /** Does now all that would be done at rest. */
    async compact(): Promise<void> {
      await indexAll();
      await finish({ kind: 'repack', sessions: (await looseSessions(store)).map(({ sid }) => sid) });
      await finish({ kind: 'tidy' });
    },

    async close(): Promise<void> {
      isClosed = true;
      clearTimeout(indexTimer);
      clearTimeout(roundTimer);
      await jobs.rest();
      await index.close();
    },
  };
}
export type Housekeeper = ReturnType<typeof startHousekeeper>;
