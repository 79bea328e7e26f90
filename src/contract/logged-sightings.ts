import { fieldsOf, shapeOf } from '../clients/payload-shape.ts';
import type { ClientName } from '../model/client.ts';
import { Problem } from '../model/problem.ts';
import type { Sighting } from '../model/sighting.ts';
import type { Redactor } from '../privacy/redactor.ts';
import { type LoggedHook, readHookLog } from '../record/hook-log.ts';
import { exampleOf } from './example-of.ts';

const MAX_SHAPES = 5000;
const MAX_LISTED_LINES = 10;

export interface Sightings {
  sightings: Sighting[];
  /** What could not be taken into account. */
  gaps: string[];
}

function firstSighting({ client, version, event, payload }: LoggedHook, redactor: Redactor): Sighting {
  return {
    client,
    version: version === undefined ? null : redactor.text(version),
    event: redactor.text(event),
    fields: fieldsOf(payload).map(({ path, types }) => ({ path: redactor.text(path), types })),
    count: 0,
    firstSeenAt: null,
    lastSeenAt: null,
    example: exampleOf(JSON.parse(redactor.json(JSON.stringify(payload)))),
  };
}

/** Reads a log of any size in bounded memory, and stores nothing. */
export async function loggedSightings(path: string, redactor: Redactor, client?: ClientName): Promise<Sightings> {
  const shapes = new Map<string, { sighting: Sighting; first: number; last: number }>();
  const gaps: string[] = [];
  let [badLines, overflow] = [0, 0];
  for await (const chunk of readHookLog(path, client)) {
    for (const hook of chunk) {
      if ('problem' in hook) {
        if (++badLines <= MAX_LISTED_LINES) gaps.push(`${path}, line ${hook.line.number} ${hook.problem}.`);
        continue;
      }
      const key = `${hook.client} ${hook.version} ${hook.event}\n${shapeOf(hook.payload)}`;
      if (shapes.size === MAX_SHAPES && !shapes.has(key)) {
        overflow++;
        continue;
      }
      const seen = shapes.getOrInsertComputed(key, () => ({
        sighting: firstSighting(hook, redactor),
        first: Infinity,
        last: 0,
      }));
      seen.sighting.count++;
      seen.first = Math.min(seen.first, hook.at ?? Infinity);
      seen.last = Math.max(seen.last, hook.at ?? 0);
    }
  }
  if (shapes.size === 0)
    throw new Problem(
      'invalid',
      `${gaps[0] ?? `${path} is empty.`} A hook log is UTF-8 text with one payload on each line.`,
    );
  if (badLines > MAX_LISTED_LINES) gaps.push(`${badLines - MAX_LISTED_LINES} more lines could not be read.`);
  if (overflow > 0) gaps.push(`${overflow} payloads were left out, past the limit of ${MAX_SHAPES} different shapes.`);
  const sightings = [...shapes.values()].map(({ sighting, first, last }) =>
    last === 0
      ? sighting
      : { ...sighting, firstSeenAt: new Date(first).toISOString(), lastSeenAt: new Date(last).toISOString() },
  );
  return { sightings, gaps };
}
