import type { SessionRecord } from '../../model/item.ts';
import type { Problem } from '../../model/problem.ts';
import type { ReaderState } from '../../model/transcript.ts';
import { streamItems } from '../../store/archive.ts';
import { copyOf } from '../../store/block-format.ts';
import type { Store } from '../../store/store.ts';
import type { SessionRow } from '../../store/tables.ts';
import { recordOf } from '../records.ts';
import { readingOf } from './reading-of.ts';

/** Where a replay stands. It is plain JSON: save it, sealed, to go on later. */
export interface ReplayPosition {
  /** The next item to read. */
  seq: number;
  /** By stream. */
  states: Record<string, ReaderState>;
}

export const replayStart = (): ReplayPosition => ({ seq: 0, states: {} });

/** An item with what today's readers make of it. Give it a session's items in order; it changes `states`. */
export function replayItem(
  { id, client }: Pick<SessionRow, 'id' | 'client'>,
  states: ReplayPosition['states'],
  item: SessionRecord['item'],
): SessionRecord {
  if (item.kind !== 'entry' || client === 'bridge') return recordOf(id, client, item);
  const stream = { sessionId: id, name: item.name };
  states[item.name] ??= {};
  const { facts } = readingOf(client, stream, states[item.name] ?? {}, JSON.parse(item.body), item.at);
  return { sessionId: id, client, item, facts };
}

/**
 * A session's archive as records, about a block at a time. After each yield, `position` is just past those records.
 * A damaged block throws, unless `onDamage` is given.
 */
export async function* replay(
  store: Pick<Store, 'db' | 'sealer'>,
  session: Pick<SessionRow, 'sid' | 'id' | 'client'>,
  position = replayStart(),
  onDamage?: (problem: Problem) => void,
): AsyncGenerator<{ seq: number; record: SessionRecord }[]> {
  for await (const items of streamItems(store, session.sid, position.seq, onDamage)) {
    yield items.map(({ seq, item }) => {
      position.seq = seq + 1;
      return { seq, record: replayItem(session, position.states, copyOf(item)) };
    });
  }
}
