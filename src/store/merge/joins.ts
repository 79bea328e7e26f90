// Ways to join two values that give the same result in either order.
import type { StateFact, ThreadState } from '../../model/fact.ts';
import type { Item } from '../../model/item.ts';
import type { Mark } from '../session-details.ts';
import type { ThreadColumns } from '../tables.ts';

export function least<Value extends number | string>(known: Value | null, offered: Value | null): Value | null {
  return known === null || (offered !== null && offered < known) ? offered : known;
}

export function greatest<Value extends number | string>(known: Value | null, offered: Value | null): Value | null {
  return known === null || (offered !== null && offered > known) ? offered : known;
}

export const strongest = <Word>(order: readonly Word[], known: Word, offered: Word | undefined): Word =>
  offered !== undefined && order.indexOf(offered) > order.indexOf(known) ? offered : known;

function pick<Value>(direction: 1 | -1, known: Mark<Value> | undefined, at: number, value: Value | undefined) {
  if (value === undefined) return known;
  const wins = !known || (at === known[0] ? value !== null && value > known[1] : direction * (at - known[0]) > 0);
  return wins ? ([at, value] satisfies Mark<Value>) : known;
}

export const latest = <Value>(known: Mark<Value> | undefined, at: number, value: Value | undefined) =>
  pick(1, known, at, value);
export const earliest = <Value>(known: Mark<Value> | undefined, at: number, value: Value | undefined) =>
  pick(-1, known, at, value);

const TIE_ORDER: ThreadState[] = ['working', 'needs_you', 'idle', 'ended'];

export function joinState(thread: ThreadColumns, at: number, { state, reason }: StateFact): void {
  const isNewer =
    at === thread.state_at ? strongest(TIE_ORDER, thread.state, state) !== thread.state : at > thread.state_at;
  if (isNewer) Object.assign(thread, { state, state_reason: reason ?? null, state_at: at });
}

export const isFromTranscript = (item: Item): boolean => item.kind === 'entry' || item.meta?.fromEntry === true;
