// How numbers, times and ids are written for people. No Intl here: loading it takes longer than a whole command.
import type { Style } from './terminal.ts';

const SHORT_ID_CHARACTERS = 8;
const two = (value: number) => String(value).padStart(2, '0');

/** Codex ids start with the time, so the end is what tells sessions apart. */
export const shortId = (id: string): string =>
  id.length > SHORT_ID_CHARACTERS + 4 ? id.slice(-SHORT_ID_CHARACTERS) : id;

export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** Unknown is never shown as zero. A `+` marks a cost that leaves out a model with no price. */
export function dollars(usd: number | null | undefined, isPartial = false): string {
  if (usd == null) return '?';
  const [whole = '', cents] = usd.toFixed(2).split('.');
  return `${usd > 0 && usd < 0.005 ? '<$0.01' : `$${grouped(Number(whole))}.${cents}`}${isPartial ? '+' : ''}`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 1000) return `${Math.round(milliseconds)}ms`;
  if (seconds < 60) return `${seconds < 10 ? (milliseconds / 1000).toFixed(1) : seconds}s`;
  return seconds < 3600
    ? `${Math.floor(seconds / 60)}m${two(seconds % 60)}s`
    : `${Math.floor(seconds / 3600)}h${two(Math.floor(seconds / 60) % 60)}m`;
}

export function clockTime(iso: string): string {
  const time = new Date(iso);
  return `${two(time.getHours())}:${two(time.getMinutes())}:${two(time.getSeconds())}`;
}

export function localDate(iso: string): string {
  const time = new Date(iso);
  return `${time.getFullYear()}-${two(time.getMonth() + 1)}-${two(time.getDate())}`;
}

export function ago(iso: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(iso)) / 60_000);
  if (minutes < 1) return 'now';
  if (minutes < 60) return `${minutes}m ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h ago`;
  return minutes < 7 * 24 * 60 ? `${Math.floor(minutes / (24 * 60))}d ago` : localDate(iso);
}

/** A GraphQL enum value as words. */
export const words = (value: string): string => value.toLowerCase().replaceAll('_', ' ');

export const STATE_STYLES: Record<string, Style> = {
  WORKING: 'green',
  NEEDS_YOU: 'yellow',
  ENDED: 'dim',
  PAUSE_REQUESTED: 'cyan',
  PAUSED: 'cyan',
  STOP_REQUESTED: 'red',
  STOPPED: 'red',
};
