import type { JsonType } from '../model/catalogue.ts';
import { asObject, type Json, type JsonObject } from '../model/json.ts';
import type { SeenField } from '../model/sighting.ts';
import { catalogues } from './catalogues.ts';

/** Past this, only fields that a catalogue knows are noted. */
const MAX_FIELDS = 100;
const MAX_NAME_CHARACTERS = 100;
const MAX_ELEMENTS = 100;

const KNOWN = new Set(
  Object.values(catalogues).flatMap(({ common, events }) =>
    [common, ...Object.values(events).map(({ fields }) => fields)].flatMap(Object.keys),
  ),
);
/** The fields whose inside is the client's to define. That of any other may be anything, with keys that are content. */
const PARENTS = new Set([...KNOWN].filter((path) => path.includes('.')).map((path) => path.split(/[.[]/)[0]));

const typeOf = (value: Json | undefined) =>
  (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value) as JsonType;

function visitFields(
  object: JsonObject,
  prefix: string,
  visit: (path: string, type: JsonType | 'absent') => void,
): void {
  let count = 0;
  for (const name in object) {
    const path = prefix ? prefix + name : name;
    const value = object[name];
    if (++count > MAX_FIELDS && !KNOWN.has(path)) continue;
    const type = typeOf(value);
    visit(path.length > MAX_NAME_CHARACTERS ? `${path.slice(0, MAX_NAME_CHARACTERS)}…` : path, type);
    if (typeof value !== 'object' || value === null || !PARENTS.has(path)) continue;
    if (Array.isArray(value)) visitElements(value, `${path}[].`, visit);
    else visitFields(value, `${path}.`, visit);
  }
}

function visitElements(list: Json[], prefix: string, visit: (path: string, type: JsonType | 'absent') => void): void {
  const elements = list.slice(0, MAX_ELEMENTS);
  const seen = new Map<string, (JsonType | 'absent')[]>();
  for (const element of elements)
    visitFields(asObject(element) ?? {}, prefix, (path, type) => {
      if (seen.size < MAX_FIELDS || KNOWN.has(path)) seen.getOrInsert(path, []).push(type);
    });
  for (const [path, types] of seen) {
    for (const type of new Set(types.sort())) visit(path, type);
    if (types.length < elements.length) visit(path, 'absent');
  }
}

/** 40 bits, so that the sum over a payload's fields is exact. */
const codeOf = (path: string, type: string) => Number(BigInt(Bun.hash(`${type} ${path}`)) >> 24n);
const knownCodes = new Map<string, Record<string, number>>();

/** A hash of the names and types of a payload's fields, in any order. Intake calls this for every event. */
export function shapeOf(payload: JsonObject): number {
  let shape = 0;
  visitFields(payload, '', (path, type) => {
    const codes = knownCodes.get(path) ?? (KNOWN.has(path) ? knownCodes.getOrInsert(path, {}) : {});
    codes[type] ??= codeOf(path, type);
    shape += codes[type];
  });
  return shape;
}

export function fieldsOf(payload: JsonObject): SeenField[] {
  const fields = new Map<string, SeenField>();
  visitFields(payload, '', (path, type) => fields.getOrInsert(path, { path, types: [] }).types.push(type));
  return [...fields.values()];
}
