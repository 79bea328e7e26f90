/**
 * Commits what the reading Worker delivers, in order. A piece's records, cursor and
 * damage go in one transaction. When a piece fails, the rest of its file is dropped and other files go on.
 */
import { messageOf } from '../../model/problem.ts';
import type { Committed, Parcel } from '../../store/commit.ts';
import type { Store } from '../../store/store.ts';
import { placeSketch, type Sketch } from '../housekeeping/sketch.ts';
import { list, type Progress } from './progress.ts';
import type { Delivery } from './protocol.ts';

/** Large commits cost much less per record, and live events wait for one to end before they can be queried. */
const RECORDS_PER_COMMIT = 1500;
/** What a piece costs apart from its records. */
const RECORDS_PER_PIECE = 30;
const BULK_BYTES = 4 * 1024 * 1024;
const MAX_GATHER_MS = 60;
const GATHER_STEP_MS = 10;

export interface Destination {
  store: Store;
  owner: number;
  /** Stores the parcels in one transaction, behind live events. */
  commit(parcels: Parcel[]): Promise<Committed>;
  onSketch(sketch: Sketch): void;
  warn(message: string): void;
}

interface Waiting {
  delivery: Delivery;
  progress: Progress;
  done: PromiseWithResolvers<boolean>;
}

function parcelOf({ delivery: { path, parcel, source, end } }: Waiting): Parcel {
  const finished = end?.kind === 'read' ? { path, version: end.version } : undefined;
  return { sessionId: '', client: 'bridge', records: [], ...parcel, bookmark: { source, finished } };
}

export function createDeliveries({ commit, onSketch, warn }: Destination) {
  const queue: Waiting[] = [];
  const failedFiles = new Map<string, string>();
  let draining: Promise<void> | undefined;

  async function commitTogether(group: Waiting[]): Promise<void> {
    const { placed, freshDamage } = await commit(group.map(parcelOf));
    for (const { file, line, reason } of freshDamage) warn(`Skipped a damaged line: ${file}:${line} is ${reason}.`);
    const places = new Map(placed.map((place) => [place.record, place]));
    for (const { chunks, parcel } of group.map(({ delivery }) => delivery)) {
      const sketch = chunks && parcel && placeSketch(chunks, parcel.records, places);
      if (sketch) onSketch(sketch);
    }
  }

  async function commitAll(group: Waiting[]): Promise<void> {
    const wanted = group.filter(
      ({ delivery: { path, parcel, end } }) => !failedFiles.has(path) && (parcel || end?.kind === 'read'),
    );
    try {
      if (wanted.length > 0) await commitTogether(wanted);
    } catch (error) {
      if (group.length > 1) {
        for (const waiting of group) await commitAll([waiting]);
        return;
      }
      for (const { delivery } of wanted) failedFiles.set(delivery.path, messageOf(error));
    }
    for (const waiting of group) report(waiting);
  }

  function report({ delivery: { path, bytes, parcel, end }, progress, done }: Waiting): void {
    const failure = failedFiles.get(path);
    progress.bytesRead += bytes;
    if (!failure) progress.entries += parcel?.records.length ?? 0;
    if (end) {
      progress.filesRead++;
      failedFiles.delete(path);
      const reason = failure ?? (end.kind === 'failed' ? end.reason : undefined);
      if (reason) list(progress.failures, { file: path, reason });
      else if (end.kind === 'unrecognised') list(progress.unrecognised, path);
    }
    done.resolve(!failure);
  }

  /** How many of the waiting pieces fill one commit; 0 if all of them do not. */
  function fullGroupSize(): number {
    let records = 0;
    return (
      1 +
      queue.findIndex(({ delivery }) => {
        records += (delivery.parcel?.records.length ?? 0) + RECORDS_PER_PIECE;
        return records >= RECORDS_PER_COMMIT;
      })
    );
  }

  /** Lets requests in and, while much more is to come, further pieces. */
  async function gather(): Promise<void> {
    await new Promise(setImmediate);
    const { bytes = 0, bytesRead = 0 } = queue.at(-1)?.progress ?? {};
    if (bytes - bytesRead < BULK_BYTES) return;
    for (let waited = 0; waited < MAX_GATHER_MS && fullGroupSize() === 0; waited += GATHER_STEP_MS)
      await Bun.sleep(GATHER_STEP_MS);
  }

  async function drain(): Promise<void> {
    while (queue.length > 0) {
      await gather();
      const group = queue.slice(0, fullGroupSize() || undefined);
      await commitAll(group);
      queue.splice(0, group.length);
    }
    draining = undefined;
  }

  return {
    deliver(progress: Progress, delivery: Delivery): Promise<boolean> {
      const done = Promise.withResolvers<boolean>();
      queue.push({ delivery, progress, done });
      draining ??= drain();
      return done.promise;
    },
    /** Resolves when nothing of this session that has been delivered is still waiting. */
    settled: (sessionId: string) =>
      queue.findLast(({ delivery }) => delivery.parcel?.sessionId === sessionId)?.done.promise,
    drained: () => draining,
  };
}
