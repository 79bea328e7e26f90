import { catalogues } from '../clients/catalogues.ts';
import type { Catalogue } from '../model/catalogue.ts';
import type { SeenField, Sighting } from '../model/sighting.ts';
import { similarName } from '../model/similar-name.ts';
import { type Contract, contractOf, describesLevelOf, type EventRules, parentOf } from './field-rules.ts';

/** The gravest first. */
export const DRIFT_KINDS = ['renamed', 'missing', 'retyped', 'undocumented', 'unknown_event'] as const;

interface Difference {
  kind: (typeof DRIFT_KINDS)[number];
  /** The name that was expected; for an undocumented field, the one that came. */
  field: string | null;
  renamedTo: string | null;
  expectedType: string | null;
  actualType: string | null;
  /** A hook that relies on the contract can fail on it. */
  breaking: boolean;
}

export interface Drift extends Difference, Omit<Sighting, 'fields'> {
  /** How many payloads of this client version and event there were in all. */
  total: number;
  message: string;
}

const BLANK = { field: null, renamedTo: null, expectedType: null, actualType: null, breaking: false };
const typesIn = ({ types }: SeenField) => types.filter((type) => type !== 'absent');
const wordsOf = (path: string) => path.slice(parentOf(path).length).toLowerCase().split(/[._]/).filter(Boolean);

/** Which of the undocumented fields has probably taken the place of one that did not come. */
function successorOf(
  path: string,
  rules: EventRules,
  strangers: SeenField[],
  required: boolean,
): SeenField | undefined {
  const { types } = rules.fields.get(path) ?? {};
  const siblings = strangers.filter((field) => parentOf(field.path) === parentOf(path));
  const known = siblings.find(
    (field) => rules.wrongNames.get(path) === field.path || rules.wrongNames.get(field.path) === path,
  );
  const respelled = similarName(
    path,
    siblings.map((field) => field.path),
  );
  if (known || respelled || !required) return known ?? siblings.find((field) => field.path === respelled);
  const related = siblings.filter(
    (field) =>
      wordsOf(field.path).some((word) => wordsOf(path).includes(word)) &&
      typesIn(field).every((type) => types?.includes(type) ?? true),
  );
  return related.length === 1 ? related[0] : undefined;
}

function differencesIn(fields: SeenField[], rules: EventRules): Difference[] {
  const seen = new Map(fields.map((field) => [field.path, field]));
  const strangers = new Set(fields.filter(({ path }) => !rules.fields.has(path) && describesLevelOf(rules, path)));
  const seenLevels = new Set(['', ...fields.map(({ path }) => parentOf(path))]);
  const differences: Difference[] = [];
  for (const [path, { types, required }] of rules.fields) {
    const field = seen.get(path);
    const expected = { ...BLANK, field: path, expectedType: types?.join('|') ?? null };
    const wrongTypes = field && types ? typesIn(field).filter((type) => !types.includes(type)) : [];
    if (wrongTypes.length > 0)
      differences.push({ ...expected, kind: 'retyped', actualType: wrongTypes.join('|'), breaking: true });
    if ((field && !field.types.includes('absent')) || !seenLevels.has(parentOf(path))) continue;
    const successor = successorOf(path, rules, [...strangers], required);
    if (successor) {
      strangers.delete(successor);
      differences.push({
        ...expected,
        kind: 'renamed',
        renamedTo: successor.path,
        actualType: typesIn(successor).join('|'),
        breaking: required,
      });
    } else if (required) differences.push({ ...expected, kind: 'missing', breaking: true });
  }
  for (const field of strangers)
    differences.push({ ...BLANK, kind: 'undocumented', field: field.path, actualType: typesIn(field).join('|') });
  return differences;
}

const describe = ({ kind, field, renamedTo, expectedType, actualType }: Difference): string =>
  ({
    renamed: `${field} is missing, and was likely renamed to ${renamedTo}`,
    missing: `${field} is missing`,
    retyped: `${field} has another type: ${actualType}, not ${expectedType}`,
    undocumented: `${field} (${actualType}) is undocumented`,
    unknown_event: 'the event is unknown',
  })[kind];

const groupOf = ({ client, version, event }: Omit<Sighting, 'fields'>) => JSON.stringify([client, version, event]);

export const totalsOf = (sightings: Sighting[]): number => sightings.reduce((sum, { count }) => sum + count, 0);

/** Holds what arrived against the catalogues, or against another contract. */
export function findDrift(
  sightings: Sighting[],
  contractFor: (catalogue: Catalogue) => Contract = contractOf,
): Drift[] {
  const contracts = new Map<string, Contract>();
  const all = [...Map.groupBy(sightings, groupOf).values()].flatMap((group) => {
    const drifts = new Map<string, Drift>();
    const total = totalsOf(group);
    for (const { fields, ...sighting } of group) {
      const rules = contracts
        .getOrInsertComputed(sighting.client, () => contractFor(catalogues[sighting.client]))
        .get(sighting.event);
      for (const difference of rules ? differencesIn(fields, rules) : [{ ...BLANK, kind: 'unknown_event' as const }]) {
        const message = describe(difference);
        const drift = drifts.getOrInsert(message, { ...sighting, ...difference, message, count: 0, total });
        drift.count += sighting.count;
        drift.firstSeenAt = [drift.firstSeenAt, sighting.firstSeenAt].filter(Boolean).sort()[0] ?? null;
        drift.lastSeenAt = [drift.lastSeenAt, sighting.lastSeenAt].filter(Boolean).sort().at(-1) ?? null;
      }
    }
    return [...drifts.values()];
  });
  return all.sort(
    (a, b) =>
      groupOf(a).localeCompare(groupOf(b), 'en', { numeric: true }) ||
      DRIFT_KINDS.indexOf(a.kind) - DRIFT_KINDS.indexOf(b.kind),
  );
}

/** What was first seen at or after this time. A new version that repeats an old difference is no news. */
export function firstSeenSince(drifts: Drift[], since: number): Drift[] {
  const keyOf = ({ client, event, message }: Drift) => `${client} ${event} ${message}`;
  const old = new Set(drifts.filter(({ firstSeenAt }) => firstSeenAt && Date.parse(firstSeenAt) < since).map(keyOf));
  return drifts.filter((drift) => !old.has(keyOf(drift)));
}
