/**
 * The one way in. `accept` resolves when a record can no longer be lost, and `settled` when all that was accepted or
 * queued before can be queried. Between the two lies the journal (journal.ts). A shared store has none, since its
 * daemons keep no state: there `accept` waits for the commit.
 *
 * Commits run one at a time, and live records go before imported ones.
 */

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Config } from '../home/config.ts';
import type { Environment, Home } from '../home/home.ts';
import { log } from '../home/log.ts';
import type { SessionRecord } from '../model/item.ts';
import { codeOf, messageOf, Problem } from '../model/problem.ts';
import { createTurns } from '../model/turns.ts';
import type { Sealer } from '../privacy/sealer.ts';
import type { Committed, Parcel } from '../store/commit.ts';
import { isOutage } from '../store/outage.ts';
import { LOCAL_OWNER, type Store } from '../store/store.ts';
import { createCommitter, parcelsOf } from './committer.ts';
import { openFrames, type WaitingItem } from './frames.ts';
import { openJournal } from './journal.ts';
import { createLanes } from './lanes.ts';
import { createNormaliser } from './normaliser.ts';
import { hasCaptureRules } from './policy.ts';
import { enqueue, setAside, waitingFiles } from './queue.ts';
import { recordOf } from './records.ts';

const GATHER_MS = 25;
const RETRY_MS = 1000;
/** This many records in one wait are a flood. It gathers for longer, since a large commit costs half as much per record. */
const FLOOD_RECORDS = 50;
const FLOOD_GATHER_MS = 280;
const MAX_RECORDS_PER_COMMIT = 2000;
const MAX_BYTES_PER_COMMIT = 8 * 1024 * 1024;
/** While the store cannot be written, this much waits in memory. Beyond it, hooks use their queue. */
const MAX_PENDING_BYTES = 128 * 1024 * 1024;

interface Pending {
  records: SessionRecord[];
  bytes: number;
  onStored(): void;
}

const sizeOf = (records: SessionRecord[]) => records.reduce((sum, { item }) => sum + item.body.length, 0);

export function createIntake(home: Home, store: Store, master: Sealer, config: () => Config, env: Environment) {
  const normaliser = createNormaliser(config, env);
  const committer = createCommitter(home, store, master, config);
  const leftInJournal = waitingFiles(home.journal);
  const journal = store.shared ? undefined : openJournal(home.journal, master);
  const pending: Pending[] = [];
  let pendingBytes = 0;
  let timer: Timer | undefined;
  const inTurn = createTurns();
  let outage: string | undefined;

  /** A record that the store refuses is kept aside, sealed, and blocks no other. */
  async function commitOrSetAside(owner: number, records: SessionRecord[]): Promise<void> {
    try {
      await committer.commit(owner, parcelsOf(records));
    } catch (error) {
      if (isOutage(error)) throw error;
      if (records.length === 1) {
        log(
          home,
          `An event of session ${records[0]?.sessionId} could not be stored, and is in ${home.damaged}: ${messageOf(error)}`,
        );
        return enqueue(home.damaged, master, records);
      }
      await commitOrSetAside(owner, records.slice(0, records.length >> 1));
      await commitOrSetAside(owner, records.slice(records.length >> 1));
    }
  }

  function nextSlice(): Pending[] {
    let bytes = 0;
    const end = pending.findIndex((next, index) => {
      bytes += next.bytes;
      return index > 0 && (index === MAX_RECORDS_PER_COMMIT || bytes > MAX_BYTES_PER_COMMIT);
    });
    return pending.slice(0, end === -1 ? undefined : end);
  }

  function finish(done: Pending[]): void {
    const gone = new Set(done);
    pending.splice(0, pending.length, ...pending.filter((entry) => !gone.has(entry)));
    for (const { bytes } of done) pendingBytes -= bytes;
  }

  async function storePending(): Promise<void> {
    for (let left = pending.length; left > 0;) {
      const slice = nextSlice();
      const records = slice.flatMap((entry) => entry.records);
      await commitOrSetAside(LOCAL_OWNER, records);
      finish(slice);
      for (const entry of slice) entry.onStored();
      left -= slice.length;
      if (left > 0) await nextTurn();
    }
  }

  function add(entry: Omit<Pending, 'bytes'>): void {
    const bytes = sizeOf(entry.records);
    pending.push({ ...entry, bytes });
    pendingBytes += bytes;
  }

  /** The hook may have run while `config.toml` could not be read, so the user's patterns are applied again. */
  function readWaiting({ sessionId, client, item }: WaitingItem): SessionRecord {
    const redact = normaliser.redactor();
    return recordOf(sessionId, client, {
      ...item,
      body: item.kind === 'file' ? redact.text(item.body) : redact.json(item.body),
    });
  }

  /** A file that cannot be read at all is set aside like a damaged one, and holds up no other. */
  function readWaitingFile(path: string) {
    try {
      const { items, ...state } = openFrames(master, readFileSync(path));
      return { records: items.map(readWaiting), ...state };
    } catch (error) {
      if (['EMFILE', 'ENFILE', 'ENOMEM'].includes(codeOf(error) ?? '')) throw error;
      return { records: [], isDamaged: true, isTorn: false };
    }
  }

  async function storeFiles(paths: string[], mayBeTorn: boolean): Promise<void> {
    for (const path of paths) {
      const { records, isDamaged, isTorn } = readWaitingFile(path);
      const isWhole = !isDamaged && (mayBeTorn || (!isTorn && records.length > 0));
      if (!isWhole) log(home, `${path} is damaged or sealed with another key. It is kept in ${home.damaged}.`);
      const onStored = () => (isWhole ? rmSync(path, { force: true }) : setAside(home, path));
      add({ records, onStored });
      if (pending.length < MAX_RECORDS_PER_COMMIT && pendingBytes < MAX_BYTES_PER_COMMIT) continue;
      await storePending();
      await nextTurn();
    }
    await storePending();
  }

  async function flush(withFiles: boolean): Promise<void> {
    try {
      await storePending();
      if (withFiles) {
        await storeFiles(leftInJournal.filter(existsSync), true);
        leftInJournal.length = 0;
        await storeFiles(waitingFiles(home.queue), false);
      }
      outage = undefined;
    } catch (error) {
      noteOutage(error);
    }
  }

  function noteOutage(error: unknown): void {
    if (outage !== messageOf(error)) log(home, `The store cannot be written, and events wait: ${messageOf(error)}`);
    outage = messageOf(error);
    flushIn(RETRY_MS);
  }

  const lanes = createLanes((owner, records) =>
    commitOrSetAside(owner, records).catch((error) => {
      noteOutage(error);
      throw new Problem('unavailable', `The store cannot be written: ${outage}`);
    }),
  );

  function flushIn(delayMs: number): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      if (delayMs === GATHER_MS && pending.length >= FLOOD_RECORDS) flushIn(FLOOD_GATHER_MS);
      else inTurn(() => flush(outage !== undefined));
    }, delayMs);
  }

  const settled = (): Promise<void> => inTurn(() => flush(true));

  return {
    ...normaliser,
    stored: committer.stored,
    derive: committer.derive,
    settled,
    async accept(owner: number, records: SessionRecord[]): Promise<void> {
      if (pendingBytes > MAX_PENDING_BYTES)
        throw new Problem('unavailable', `The store is behind: ${outage ?? 'it is busy'}.`);
      // The journal names no owner, and what a crash leaves in it is taken for this machine's user's.
      if (!journal || owner !== LOCAL_OWNER) return lanes.add(owner, records);
      // The journal is on disk too, so the privacy settings cannot wait for the commit.
      if (hasCaptureRules(config())) {
        records = (await committer.screen(owner, parcelsOf(records))).flatMap((parcel) => parcel.records);
        if (records.length === 0) return;
      }
      const onStored = await journal.append(records).catch((cause) => {
        throw new Problem('unavailable', `The event could not be written to disk: ${messageOf(cause)}`, { cause });
      });
      add({ records, onStored });
      flushIn(GATHER_MS);
    },
    /** For records that their sender can send again, such as an import's, and for those whose place it must know. */
    commit: (owner: number, parcels: Parcel[]): Promise<Committed> =>
      store.shared
        ? committer.commit(owner, parcels)
        : inTurn(async () => {
            await nextTurn();
            return committer.commit(owner, parcels);
          }),
    /** Like `settled`, and nothing that was accepted before is left in the journal's files. */
    async emptyJournal(): Promise<void> {
      await journal?.turnOver();
      await nextTurn();
      await settled();
      if (outage) throw new Problem('unavailable', `The store cannot be written: ${outage}`);
    },
    /** Events that are safe on disk and not yet in the store. */
    backlog: (): number => pending.length + lanes.backlog() + waitingFiles(home.queue).length,
    /** Why the store cannot be written, while that lasts. */
    outage: (): string | undefined => outage,
    async close(): Promise<void> {
      await lanes.idle();
      await settled();
      clearTimeout(timer);
      await journal?.close();
      await committer.close();
    },
  };
}
export type Intake = ReturnType<typeof createIntake>;
