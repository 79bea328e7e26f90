import { sql } from 'kysely';
import type { Home } from '../../home/home.ts';
import { log } from '../../home/log.ts';
import { answerCalls } from '../../model/worker-link.ts';
import { openEngine } from '../../store/open-engine.ts';
import { openIndex } from '../../store/open-index.ts';
import { looseSessions, repackSession } from '../../store/repack.ts';
import { releaseSpace } from '../../store/sqlite/upkeep.ts';
import { storeOn } from '../../store/store.ts';
import { giveWay } from '../give-way.ts';
import { createIndexer } from './indexer.ts';
import type { Sketch } from './sketch.ts';

export interface WorkerSetup {
  home: Home;
  address: string;
  dataKey: Uint8Array;
}

export type Job =
  | { kind: 'index'; sketches: Sketch[] }
  /** Repacks these sessions for a short while. */
  | { kind: 'repack'; sessions: number[] }
  | { kind: 'tidy' }
  | { kind: 'drop'; sessions: number[] };

const REPACK_STEP_MS = 200;

async function open({ home, address, dataKey }: WorkerSetup) {
  const store = storeOn(await openEngine(address), dataKey);
  const index = openIndex(home, store);
  const report = (message: string) => log(home, message);
  const indexStep = createIndexer(store, index, report);

  /** A plan goes on where its step ended. Made anew, it would start a long session from its beginning each time. */
  const unfinished = new Map<number, ReturnType<typeof repackSession>>();

  async function repackStep(sids: Set<number>): Promise<boolean> {
    const deadline = performance.now() + REPACK_STEP_MS;
    for (const session of await looseSessions(store)) {
      if (!sids.has(session.sid)) continue;
      const groups = unfinished.get(session.sid) ?? repackSession(store, session, report);
      unfinished.delete(session.sid);
      while (!(await groups.next()).done) {
        if (performance.now() < deadline) continue;
        unfinished.set(session.sid, groups);
        return false;
      }
    }
    return true;
  }

  async function perform(job: Job): Promise<boolean> {
    if (job.kind === 'index' || job.kind === 'repack') {
      const isDone = await (job.kind === 'index' ? indexStep(job.sketches) : repackStep(new Set(job.sessions)));
      // Copying the log into the file here leaves the thread that answers hooks little of that to do.
      if (!store.shared) await sql`pragma wal_checkpoint(passive)`.execute(store.db);
      return isDone;
    }
    if (job.kind === 'drop') await index.drop(job.sessions);
    else await Promise.all([index.tidy(), store.shared || releaseSpace(home.store)]);
    return true;
  }
  return { perform, close: () => Promise.all([index.close(), store.close()]) };
}

giveWay();
let opened: Awaited<ReturnType<typeof open>> | undefined;

const calls = {
  /** False asks for the same job again. */
  async perform(setup: WorkerSetup, job: Job): Promise<boolean> {
    opened ??= await open(setup);
    return opened.perform(job);
  },
  close: async (): Promise<void> => void (await opened?.close()),
};
export type HousekeepingCalls = typeof calls;

answerCalls(calls);
