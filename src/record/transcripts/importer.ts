// Runs readings of folders and files through one Worker, which starts on demand and ends when it has had no work.
import type { Config } from '../../home/config.ts';
import { messageOf } from '../../model/problem.ts';
import { startWorker, type WorkerLink } from '../../model/worker-link.ts';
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
  let reader: WorkerLink<ReaderCalls> | undefined;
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

  async function run(progress: Progress, paths: string[], isNamed: boolean): Promise<Progress> {
    clearTimeout(idleTimer);
    running.set(progress.id, progress);
    try {
      if (isClosed) throw new Error('Hookline is stopping');
      if (!reader || reader.hasEnded()) reader = startWorker(new URL('./reader.worker.ts', import.meta.url), answers);
      await reader.calls.read({ id: progress.id, paths, isNamed, config: config() });
    } catch (error) {
      await deliveries.drained();
      for (const file of paths) list(progress.failures, { file, reason: messageOf(error) });
    }
    running.delete(progress.id);
    progress.isDone = true;
    if (running.size === 0) idleTimer = setTimeout(() => reader?.end(), WORKER_IDLE_MS).unref();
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
      reader?.end();
      await deliveries.drained();
    },
  };
}
