/**
 * For records that are acknowledged only by their commit. Each owner has a lane, where all that arrives during one
 * commit shares the next. Lanes never wait for each other, so an owner whose lock is held elsewhere delays nobody else.
 */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { SessionRecord } from '../model/item.ts';
import { Problem } from '../model/problem.ts';
import { createTurns } from '../model/turns.ts';

const MAX_RECORDS_PER_COMMIT = 2000;
const MAX_BYTES_PER_COMMIT = 8 * 1024 * 1024;
/** Senders are refused while this much waits: of their own owner's, or of everyone's. */
const MAX_WAITING_BYTES = { lane: 32 * 1024 * 1024, all: 128 * 1024 * 1024 };

interface Load {
  records: SessionRecord[];
  bytes: number;
  stored: Promise<void>;
}

export function createLanes(commit: (owner: number, records: SessionRecord[]) => Promise<void>) {
  const lanes = new Map<number, ReturnType<typeof createLane>>();
  const sum = (count: (load: Load) => number, some = [...lanes.values()]) =>
    some.flatMap(({ loads }) => [...loads]).reduce((total, load) => total + count(load), 0);
  const bytesOf = (load: Load) => load.bytes;

  function createLane(owner: number) {
    const inTurn = createTurns();
    const loads = new Set<Load>();
    let gathering: Load | undefined;

    async function store(load: Load): Promise<void> {
      await nextTurn();
      if (gathering === load) gathering = undefined;
      await commit(owner, load.records).finally(() => loads.delete(load));
    }

    function add(records: SessionRecord[]): Promise<void> {
      if (!gathering || gathering.records.length >= MAX_RECORDS_PER_COMMIT || gathering.bytes >= MAX_BYTES_PER_COMMIT) {
        const load: Load = { records: [], bytes: 0, stored: inTurn(() => store(load)) };
        loads.add(load);
        gathering = load;
      }
      gathering.records.push(...records);
      for (const { item } of records) gathering.bytes += item.body.length;
      return gathering.stored;
    }
    return { loads, add, idle: () => inTurn(async () => {}) };
  }

  return {
    async add(owner: number, records: SessionRecord[]): Promise<void> {
      const lane = lanes.getOrInsertComputed(owner, createLane);
      if (sum(bytesOf, [lane]) > MAX_WAITING_BYTES.lane || sum(bytesOf) > MAX_WAITING_BYTES.all)
        throw new Problem('unavailable', 'The store is behind: it is busy.');
      await lane.add(records).finally(() => lane.loads.size === 0 && lanes.get(owner) === lane && lanes.delete(owner));
    },
    backlog: (): number => sum(({ records }) => records.length),
    idle: () => Promise.all([...lanes.values()].map((lane) => lane.idle())),
  };
}
