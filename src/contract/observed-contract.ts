import type { Catalogue } from '../model/catalogue.ts';
import type { Sighting } from '../model/sighting.ts';
import { type Contract, contractOf, type EventRules, type FieldRule, parentOf } from './field-rules.ts';

/** The narrowest rules that all these payloads keep. */
export function observedFields(sightings: Sighting[]): Map<string, FieldRule> {
  const withLevel = new Map<string, number>();
  for (const { fields } of sightings)
    for (const level of new Set(fields.map(({ path }) => parentOf(path))))
      withLevel.set(level, (withLevel.get(level) ?? 0) + 1);
  const byPath = Map.groupBy(
    sightings.flatMap(({ fields }) => fields),
    ({ path }) => path,
  );
  return new Map(
    [...byPath].map(([path, seen]) => {
      const types = new Set(seen.flatMap((field) => field.types));
      const parent = parentOf(path);
      // An object that came empty lacks all its fields.
      const objects = byPath.get(parent)?.filter((field) => field.types.includes('object')).length;
      const required = !types.has('absent') && seen.length === (objects ?? withLevel.get(parent));
      return [path, { types: [...types].filter((type) => type !== 'absent').sort(), required }];
    }),
  );
}

/**
 * One version's payloads as the contract for another's. Which optional fields a version happened to send says more
 * about how it was used than about the client, so what the catalogue calls optional or open stays so.
 */
export const observedContract =
  (sightings: Sighting[]) =>
  (catalogue: Catalogue): Contract => {
    const known = contractOf(catalogue);
    const rulesOf = (event: string, seen: Sighting[]): EventRules => {
      const fields = observedFields(seen);
      for (const [path, rule] of known.get(event)?.fields ?? []) {
        const observed = fields.get(path);
        if (!observed) continue;
        const fits = observed.types?.every((type) => rule.types?.includes(type) ?? true);
        fields.set(path, { types: fits ? rule.types : observed.types, required: observed.required && rule.required });
      }
      return { fields, wrongNames: known.get(event)?.wrongNames ?? new Map() };
    };
    return new Map(
      [...Map.groupBy(sightings, ({ event }) => event)].map(([event, seen]) => [event, rulesOf(event, seen)]),
    );
  };
