// The bulk work of data care, off the thread that answers hooks.
import { messageOf } from '../model/problem.ts';
import { answerCalls } from '../model/worker-link.ts';
import { createRedactor } from '../privacy/redactor.ts';
import { inBatch } from '../store/commit.ts';
import { Batch } from '../store/merge/batch.ts';
import { openEngine } from '../store/open-engine.ts';
import { isOutage } from '../store/outage.ts';
import { rewriteFile } from '../store/sqlite/upkeep.ts';
import { type Store, storeOn } from '../store/store.ts';
import { type Erasure, eraseSession } from './erase-session.ts';
import { findDamage } from './find-damage.ts';
import { rebuildSession } from './rebuild-session.ts';
import { sweepUnused } from './sweep-unused.ts';

/** Other writes wait during a step. It ends after the first session that takes it past this. */
const STEP_MS = 100;

let store: Store;

/** One step. Returns a result for each session that it got to. */
function step<Subject, Result>(owner: number, subjects: Subject[], work: (batch: Batch, subject: Subject) => Result) {
  return inBatch(store, owner, async ({ tx, sealer, revision }) => {
    const deadline = performance.now() + STEP_MS;
    const results: Awaited<Result>[] = [];
    for (const subject of subjects) {
      results.push(await work(new Batch(tx, sealer, owner, revision), subject));
      if (performance.now() > deadline) break;
    }
    return results;
  });
}

/** For each session that it got to, how many items were redacted further, or why it was left as it was. */
async function rebuild(owner: number, sids: number[], patterns: string[]): Promise<(number | string)[]> {
  const redactor = createRedactor(patterns);
  try {
    return await step(owner, sids, (batch, sid) => rebuildSession(batch, sid, redactor));
  } catch (error) {
    if (isOutage(error)) throw error;
    return sids.length === 1 ? [messageOf(error)] : rebuild(owner, sids.slice(0, 1), patterns);
  }
}

const calls = {
  async open(address: string, dataKey: Uint8Array): Promise<void> {
    store = storeOn(await openEngine(address), dataKey);
  },
  erase: (owner: number, erasures: Erasure[]) => step(owner, erasures, eraseSession),
  rebuild,
  sweep: (owner: number) => inBatch(store, owner, ({ tx }) => sweepUnused(tx, owner)),
  rewriteFile: async () => rewriteFile(store.address),
  findDamage: (owner: number) => findDamage(store, owner),
  close: () => store.close(),
};
export type CareCalls = typeof calls;

answerCalls(calls);
