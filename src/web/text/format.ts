/** What is unknown is shown as this, never as zero. */
export const UNKNOWN = '–';

const whole = new Intl.NumberFormat('en');
const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });

export const count = (value: number): string => whole.format(value);
export const compact = (value: number): string => short.format(value);
export const counted = (value: number, noun: string, plural = `${noun}s`): string =>
  `${count(value)} ${value === 1 ? noun : plural}`;

export function usd(value: number | null | undefined): string {
  if (value == null) return UNKNOWN;
  return value > 0 && value < 0.005 ? '<$0.01' : dollars.format(value);
}

export function percent(share: number | null | undefined): string {
  if (share == null || Number.isNaN(share)) return UNKNOWN;
  return `${(share * 100).toFixed(share > 0 && (share < 0.1 || (share > 0.99 && share < 1)) ? 1 : 0)}%`;
}

export function duration(ms: number | null | undefined): string {
  if (ms == null) return UNKNOWN;
  if (ms < 1000) return `${Math.max(0, Math.round(ms))}ms`;
  if (ms < 10_000) return `${(ms / 1000).toFixed(1)}s`;
  return clockDuration(ms);
}

/** In whole seconds at the finest, for a time that is still running. */
export function clockDuration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (minutes === 0) return `${seconds}s`;
  if (hours === 0) return `${minutes}m ${seconds % 60}s`;
  return hours < 48 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

const formatter = (options: Intl.DateTimeFormatOptions) => {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (time: string | number) => format.format(new Date(time));
};
export const timeOfDay = formatter({ timeStyle: 'medium', hourCycle: 'h23' });
export const dateAndTime = formatter({ dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' });
export const date = formatter({ dateStyle: 'medium' });

export function ago(time: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes}m ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h ago`;
  return minutes < 7 * 24 * 60 ? `${Math.floor(minutes / (24 * 60))}d ago` : date(time);
}

/** `api_error` and `API_ERROR` become `Api error`. */
export const sentence = (code: string): string =>
  code.slice(0, 1).toUpperCase() + code.slice(1).toLowerCase().replaceAll('_', ' ');

export const lastSegment = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

/** Leaves out a folder that the reader knows. */
export const within = (folder: string | null | undefined, text: string): string =>
  folder && folder.length > 1 && text.startsWith(`${folder}/`) ? text.slice(folder.length + 1) : text;

/** The end, since some clients' ids start with the time. */
export const shortId = (id: string): string => id.slice(-8);

export function indentedJson(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return text;
  }
}
