// Cuts time into the periods of a usage report, and those into the stretches that the store has sums of.
import { QUARTER_MS } from '../model/quarter.ts';
import { zoned } from '../model/time-zone.ts';
import { QUARTERS_PER_DAY } from './spend.ts';

export const CALENDAR_UNITS = ['day', 'week', 'month'] as const;
export type CalendarUnit = (typeof CALENDAR_UNITS)[number];

/** In quarters. `to` is not included. */
export interface Range {
  from: number;
  to: number;
}

export interface Period extends Range {
  /** Its name in each of the units asked for. */
  names: string[];
}

/** A week is named by its Monday. Day 0 was a Thursday. */
function nameOf(unit: CalendarUnit, day: number): string {
  const date = new Date((unit === 'week' ? day - ((day + 3) % 7) : day) * 86_400_000).toISOString();
  return date.slice(0, unit === 'month' ? 7 : 10);
}

/** The local days, weeks or months that make up these ranges, which must be in order. */
export function calendarPeriods(ranges: Range[], units: CalendarUnit[], timeZone: string): Period[] {
  const periods: Period[] = [];
  let [offset, offsetEnds] = [0, -Infinity];
  for (const range of ranges) {
    for (let from = range.from; from < range.to;) {
      if (from >= offsetEnds) {
        const time = zoned(from * QUARTER_MS, timeZone);
        offset = Math.round(time.offsetNanoseconds / 1e6 / QUARTER_MS);
        offsetEnds = Math.ceil((time.getTimeZoneTransition('next')?.epochMilliseconds ?? Infinity) / QUARTER_MS);
      }
      const day = Math.floor((from + offset) / QUARTERS_PER_DAY);
      const to = Math.min(range.to, offsetEnds, (day + 1) * QUARTERS_PER_DAY - offset);
      const names = units.map((unit) => nameOf(unit, day));
      const last = periods.at(-1);
      if (last?.names.every((name, index) => name === names[index])) last.to = to;
      else periods.push({ from, to, names });
      from = to;
    }
  }
  return periods;
}

/** `cuts` must be in order. */
export function cutAt(period: Period, cuts: number[]): Period[] {
  const starts = [period.from, ...cuts.filter((cut) => cut > period.from && cut < period.to)];
  return starts.map((from, index) => ({ ...period, from, to: starts[index + 1] ?? period.to }));
}

/** The range as runs of whole stretches, each as long as will fit. `spans` falls to 1. */
export function inStretches({ from, to }: Range, spans: readonly number[]): (Range & { span: number })[] {
  const [span, ...shorter] = spans;
  if (span === undefined || from >= to) return [];
  const whole = { from: Math.ceil(from / span) * span, to: Math.floor(to / span) * span };
  if (whole.from >= whole.to) return inStretches({ from, to }, shorter);
  return [
    ...inStretches({ from, to: whole.from }, shorter),
    { ...whole, span },
    ...inStretches({ from: whole.to, to }, shorter),
  ];
}
