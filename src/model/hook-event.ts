import type { SessionClient } from './client.ts';
import type { Origin } from './item.ts';

/** A payload as it arrives, before redaction. It lives in memory only. */
export interface HookEvent {
  id: string;
  /** Milliseconds since 1970, with microseconds as the fraction. */
  at: number;
  client: SessionClient;
  origin: Origin;
  text: string;
}

export const HOOK_HEADERS = {
  id: 'x-hookline-event-id',
  time: 'x-hookline-time',
  origin: 'x-hookline-origin',
  /** From a sender that polls while its call is held: `first`, then `again`. Any other's request is kept open. */
  hold: 'x-hookline-hold',
} as const;

/** How long the daemon keeps one such poll waiting. */
export const HOLD_POLL_MS = 3000;

export const preciseNow = (): number => {
  const precise = performance.timeOrigin + performance.now();
  const wall = Date.now();
  // The precise clock stands still while the machine sleeps, so it is trusted only while the two agree.
  return Math.abs(precise - wall) < 2 ? precise : wall + (precise % 1);
};

/** Ids start with the time, so that an index of them grows at its end. The rest is 52 random bits. */
export const newEventId = (at: number): string =>
  Math.floor(at).toString(36).padStart(9, '0') +
  Math.floor(Math.random() * 2 ** 52)
    .toString(36)
    .padStart(11, '0');
