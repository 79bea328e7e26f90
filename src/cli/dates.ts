import { InvalidArgumentError, Option } from 'commander';
import { Problem } from '../model/problem.ts';

const UNITS = { m: 'minutes', h: 'hours', d: 'days', w: 'weeks' } as const;
const FORMS =
  'Give a date such as 2027-01-02, a month such as 2027-01, an ISO time, today, yesterday, or a span such as 7d or 12h.';

/** A day or a month has an end after its start; a moment is both. */
function periodNamed(
  text: string,
  timeZone: string | undefined,
): [start: Temporal.ZonedDateTime, length?: Temporal.DurationLike] {
  const now = Temporal.Now.zonedDateTimeISO(timeZone);
  const word = text.trim().toLowerCase();
  if (word === 'now') return [now];
  if (word === 'today' || word === 'yesterday')
    return [now.subtract({ days: word === 'today' ? 0 : 1 }).startOfDay(), { days: 1 }];
  const [, count, unit] = /^(\d{1,5}) ?(m|h|d|w)(?:in(?:ute)?s?|ours?|ays?|eeks?)?(?: ago)?$/.exec(word) ?? [];
  if (unit) return [now.subtract({ [UNITS[unit as keyof typeof UNITS]]: Number(count) })];
  const [, year, month, day] =
    /^(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?$/.exec(word) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(word) ?? [];
  if (year) {
    const date = Temporal.PlainDate.from(
      { year: Number(year), month: Number(month), day: Number(day ?? 1) },
      { overflow: 'reject' },
    );
    return [date.toZonedDateTime(now.timeZoneId), day ? { days: 1 } : { months: 1 }];
  }
  if (/(z|\d:\d\d.*[+-]\d\d(:?\d\d)?)$/.test(word))
    return [Temporal.Instant.from(word).toZonedDateTimeISO(now.timeZoneId)];
  return [Temporal.PlainDateTime.from(word).toZonedDateTime(now.timeZoneId)];
}

function checked(text: string): string {
  try {
    periodNamed(text, 'UTC');
    return text;
  } catch {
    const isAmbiguous = /^\d\d?[-/.]\d\d?[-/.]\d{2,4}$/.test(text.trim());
    throw new InvalidArgumentError(isAmbiguous ? `It could be day-month or month-day. ${FORMS}` : FORMS);
  }
}

export const sinceOption = (): Option =>
  new Option('--since <when>', 'from this date or time on: 2027-01-02, yesterday, 7d').argParser(checked);
export const untilOption = (): Option =>
  new Option('--until <when>', 'up to this time, or to the end of this date').argParser(checked);
export const beforeOption = (description: string): Option =>
  new Option('--before <when>', description).argParser(checked);

export interface TimeOptions {
  since?: string;
  until?: string;
  timezone?: string;
}

/** The options as ISO times for GraphQL. */
export function timeRangeOf({ since, until, timezone }: TimeOptions): { since?: string; until?: string } {
  const iso = (time: Temporal.ZonedDateTime) => new Date(time.epochMilliseconds).toISOString();
  const [end, length] = until ? periodNamed(until, timezone) : [];
  const range = {
    since: since && iso(periodNamed(since, timezone)[0]),
    until: end && iso(length ? end.add(length) : end),
  };
  if (range.since && range.until && range.since > range.until)
    throw new Problem('invalid', `--since ${since} is later than --until ${until}.`);
  return range;
}
