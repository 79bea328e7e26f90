import { Problem } from './problem.ts';

/** An IANA name or an offset, checked; by default this machine's zone. */
export function timeZoneNamed(name?: string | null): string {
  try {
    return Temporal.Now.zonedDateTimeISO(name ?? undefined).timeZoneId;
  } catch {
    throw new Problem(
      'invalid',
      'The time zone must be a name such as Europe/Berlin or UTC, or an offset such as +05:30.',
    );
  }
}

export const zoned = (at: number, timeZone: string): Temporal.ZonedDateTime =>
  Temporal.Instant.fromEpochMilliseconds(Math.floor(at)).toZonedDateTimeISO(timeZone);
