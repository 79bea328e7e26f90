import { useSyncExternalStore } from 'react';
import { createSignal } from '../data/signal.ts';
import { ago, clockDuration, dateAndTime } from '../text/format.ts';

const clock = createSignal(Date.now());
setInterval(() => clock.set(Date.now()), 1000);

/** Renders again only when the text has changed. */
const useTicking = (text: (now: number) => string) => useSyncExternalStore(clock.subscribe, () => text(clock.get()));

const Time = ({ at, text }: { at: string; text: (now: number) => string }) => (
  <time dateTime={at} title={dateAndTime(at)}>
    {useTicking(text)}
  </time>
);

export const Ago = ({ at }: { at: string }) => <Time at={at} text={(now) => ago(at, now)} />;
export const Since = ({ at }: { at: string }) => <Time at={at} text={(now) => clockDuration(now - Date.parse(at))} />;
export const Until = ({ at }: { at: string }) => <Time at={at} text={(now) => clockDuration(Date.parse(at) - now)} />;

/** The time, which moves on each second for as long as `isRunning`. */
export const useNow = (isRunning: boolean): number =>
  useSyncExternalStore(clock.subscribe, () => (isRunning ? clock.get() : 0)) || clock.get();
