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

/** Clocks that differ by less than this are taken for the same. */
const CLOCK_SLACK_MS = 5 * 60_000;

const isInFuture = (time: number) => time > Date.now() + CLOCK_SLACK_MS;

/**
 * A time that lies in the future comes from a clock that jumped, and would outrank all that follows. It gives way to
 * the next item from a clock that is right. Only here does the order of arrival count, since nothing else can tell.
 */
export const isOvertaken = (known: number, at: number): boolean =>
  known - at > CLOCK_SLACK_MS && isInFuture(known) && !isInFuture(at);

/** When a thread was last heard of, by a clock that can be believed. */
export const lastHeardOf = ({ last_at, state_at }: { last_at: number; state_at: number }): number =>
  isInFuture(last_at) ? state_at : last_at;

function pick<Value>(isBetter: (known: number) => boolean, known: Mark<Value> | undefined, at: number, value?: Value) {
  if (value === undefined) return known;
  const wins = !known || (at === known[0] ? value !== null && value > known[1] : isBetter(known[0]));
  return wins ? ([at, value] satisfies Mark<Value>) : known;
}

export const latest = <Value>(known: Mark<Value> | undefined, at: number, value: Value | undefined) =>
  pick((time) => at > time || isOvertaken(time, at), known, at, value);
export const earliest = <Value>(known: Mark<Value> | undefined, at: number, value: Value | undefined) =>
  pick((time) => at < time, known, at, value);

const TIE_ORDER: ThreadState[] = ['working', 'needs_you', 'idle', 'ended'];

export function joinState(thread: ThreadColumns, at: number, { state, reason }: StateFact): void {
  const isNewer =
    at === thread.state_at
      ? strongest(TIE_ORDER, thread.state, state) !== thread.state
      : at > thread.state_at || isOvertaken(thread.state_at, at);
  if (isNewer) Object.assign(thread, { state, state_reason: reason ?? null, state_at: at });
}

export const isFromTranscript = (item: Item): boolean => item.kind === 'entry' || item.meta?.fromEntry === true;
