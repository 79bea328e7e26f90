/**
 * A hook is acknowledged once its record is in the journal: one append and one sync for all that arrived together.
 * The store takes the records a moment later, in batches large enough to be cheap, and the journal then lets go of
 * them. After a crash the next daemon stores what is left; what was stored already is refused by its id.
 */
import { closeSync, constants, ftruncateSync, openSync, rmSync, write as writeAt, writeSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { syncFolder } from '../home/files.ts';
import { newEventId } from '../model/hook-event.ts';
import type { SessionRecord } from '../model/item.ts';
import type { Sealer } from '../privacy/sealer.ts';
import { sealFrame } from './frames.ts';

const MAX_SEGMENT_BYTES = 8 * 1024 * 1024;
/** A write starts at this many, without waiting for the rest that have arrived: they are read while the disk works. */
const EARLY_WRITE_APPENDS = 12;
/** Up to this many at a time, this thread writes: on a busy machine, waking another takes longer than the disk. */
const MAX_CALM_APPENDS = 3;
/** A write returns when it is on disk. */
const NEW_SYNCED_FILE = constants.O_WRONLY | constants.O_CREAT | constants.O_EXCL | constants.O_DSYNC;
const writeInPool = promisify(writeAt);

interface Segment {
  path: string;
  descriptor: number;
  bytes: number;
  /** How many of its appends the store has not taken yet. */
  held: number;
}

/** Call it once the store has the records. */
export type Release = () => void;

export function openJournal(folder: string, sealer: Sealer) {
  let current: Segment | undefined;
  let gathering: { records: SessionRecord[]; appends: number; onFull(): void; written: Promise<Segment> } | undefined;
  let lastAppends = 0;
  let lastWrite: Promise<unknown> = Promise.resolve();

  function remove(segment: Segment): void {
    closeSync(segment.descriptor);
    rmSync(segment.path, { force: true });
  }

  function writable(): Segment {
    if (current && current.bytes < MAX_SEGMENT_BYTES) return current;
    const path = join(folder, newEventId(Date.now()));
    const next = { path, descriptor: openSync(path, NEW_SYNCED_FILE, 0o600), bytes: 0, held: 0 };
    syncFolder(folder);
    if (current?.held === 0) remove(current);
    current = next;
    return next;
  }

  function release(segment: Segment, appends = 1): void {
    segment.held -= appends;
    if (segment.held > 0) return;
    if (segment === current) ftruncateSync(segment.descriptor);
    else remove(segment);
    segment.bytes = 0;
  }

  async function write(records: SessionRecord[], appends: number): Promise<Segment> {
    const frame = sealFrame(sealer, records);
    const segment = writable();
    segment.held += appends;
    const isCalm = Math.max(appends, lastAppends) <= MAX_CALM_APPENDS;
    lastAppends = appends;
    try {
      for (let done = 0; done < frame.length;) {
        const rest = [segment.descriptor, frame, done, frame.length - done, segment.bytes + done] as const;
        done += isCalm ? writeSync(...rest) : (await writeInPool(...rest)).bytesWritten;
      }
      // After a failed write the next one starts at the same place, so no frame follows a torn one.
      segment.bytes += frame.length;
      return segment;
    } catch (error) {
      release(segment, appends);
      throw error;
    }
  }

  return {
    /** Resolves when the records are on disk. */
    async append(records: SessionRecord[]): Promise<Release> {
      if (!gathering) {
        const full = Promise.withResolvers<void>();
        const turn = lastWrite.then(() => {
          setImmediate(full.resolve);
          return full.promise;
        });
        const group = {
          records: [] as SessionRecord[],
          appends: 0,
          onFull: full.resolve,
          written: turn.then((): Promise<Segment> => {
            gathering = undefined;
            return write(group.records, group.appends);
          }),
        };
        gathering = group;
        lastWrite = group.written.catch(() => {});
      }
      gathering.records.push(...records);
      if (++gathering.appends === EARLY_WRITE_APPENDS) gathering.onFull();
      const segment = await gathering.written;
      return () => release(segment);
    },
    /** Later appends go to a new file. The earlier ones then leave the disk as soon as the store has them. */
    async turnOver(): Promise<void> {
      const previous = current;
      current = undefined;
      if (previous?.held === 0) remove(previous);
      await lastWrite;
    },
    async close(): Promise<void> {
      await lastWrite;
      if (current?.held === 0) remove(current);
      current = undefined;
    },
  };
}
