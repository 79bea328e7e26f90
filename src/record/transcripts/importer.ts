// Runs readings of folders and files through one Worker, which starts on demand and ends when it has had no work.
import { type BirpcReturn, createBirpc } from 'birpc';
import type { Config } from '../../home/config.ts';
import { messageOf } from '../../model/problem.ts';
import { openDetails, projectIn } from '../../store/session-details.ts';
import { sessionRowOf } from '../../store/session-row.ts';
import { knownStreams, loadCursor, whichUnread } from '../../store/sources.ts';
import { archivedLines } from './archived-lines.ts';
import { createDeliveries, type Destination } from './deliveries.ts';
import { list, newProgress, type Progress } from './progress.ts';
import { type FollowerCalls, type ReaderCalls, streamKey } from './protocol.ts';

/** A working agent writes every few seconds, and should not pay for a new Worker each time. */
const WORKER_IDLE_MS = 5000;

export interface Import {
  progress: Progress;
  /** Never rejects: what went wrong is in the progress. */
  finished: Promise<Progress>;
}

export function createImporter(destination: Destination, config: () => Config) {
  const { store, owner } = destination;
  const deliveries = createDeliveries(destination);
  const running = new Map<number, Progress>();
  let reader: { worker: Worker; calls: BirpcReturn<ReaderCalls, FollowerCalls> } | undefined;
  let idleTimer: Timer | undefined;
  let lastId = 0;
  let isClosed = false;

  const progressOf = (job: number) => running.get(job) ?? newProgress(job);

  const answers: FollowerCalls = {
    async whichChanged(job, files) {
      const changed = await whichUnread(store, owner, files);
      const progress = progressOf(job);
      progress.filesFound += files.length;
      for (const { size } of files.filter((_, index) => changed[index])) {
        progress.files++;
        progress.bytes += size;
      }
      return changed;
    },
    knownStreams: async () => (await knownStreams(store, owner)).map(streamKey),
    async openStream(stream) {
      await deliveries.settled(stream.sessionId);
      const session = await sessionRowOf(store, owner, stream.sessionId);
      const project = session && projectIn(openDetails(store.sealer, session));
      return { cursor: await loadCursor(store, owner, stream), project };
    },
    archivedLines: (stream) => archivedLines(store, owner, stream),
    deliver: (job, delivery) => deliveries.deliver(progressOf(job), delivery),
    unreadable: (job, file, reason) => list(progressOf(job).failures, { file, reason }),
  };

  function endReader(reason: string): void {
    reader?.calls.$close(new Error(reason));
    reader?.worker.terminate();
    reader = undefined;
  }

  function startReader() {
    const worker = new Worker(new URL('./reader.worker.ts', import.meta.url));
    worker.addEventListener('error', ({ message }) => reader?.worker === worker && endReader(message));
    const calls = createBirpc<ReaderCalls, FollowerCalls>(answers, {
      post: (data) => reader?.worker === worker && worker.postMessage(data),
      on: (hear) => worker.addEventListener('message', ({ data }) => reader?.worker === worker && hear(data)),
      timeout: -1,
    });
    return { worker, calls };
  }

  async function run(progress: Progress, paths: string[], isNamed: boolean): Promise<Progress> {
    clearTimeout(idleTimer);
    running.set(progress.id, progress);
    try {
      if (isClosed) throw new Error('Hookline is stopping');
      reader ??= startReader();
      await reader.calls.read({ id: progress.id, paths, isNamed, config: config() });
    } catch (error) {
      await deliveries.drained();
      for (const file of paths) list(progress.failures, { file, reason: messageOf(error) });
    }
    running.delete(progress.id);
    progress.isDone = true;
    if (running.size === 0) idleTimer = setTimeout(endReader, WORKER_IDLE_MS, 'idle').unref();
    return progress;
  }

  return {
    start(paths: string[], isNamed: boolean): Import {
      const progress = newProgress(++lastId);
      return { progress, finished: run(progress, paths, isNamed) };
    },
    running: () => [...running.values()],
    /** What was delivered is still committed, and the next reading goes on from there. */
    async close(): Promise<void> {
      isClosed = true;
      endReader('Hookline is stopping');
      await deliveries.drained();
    },
  };
}
