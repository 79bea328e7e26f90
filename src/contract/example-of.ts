import type { Json, JsonObject } from '../model/json.ts';

const MAX_STRING_CHARACTERS = 100;
const MAX_ELEMENTS = 3;
const MAX_KEYS = 40;
const MAX_DEPTH = 4;

function shortened(value: Json | undefined, depth: number): Json | undefined {
  if (typeof value === 'string')
    return value.length > MAX_STRING_CHARACTERS ? `${value.slice(0, MAX_STRING_CHARACTERS).toWellFormed()}…` : value;
  if (typeof value !== 'object' || value === null) return value;
  if (depth === MAX_DEPTH) return '…';
  if (Array.isArray(value)) {
    const kept = value.slice(0, MAX_ELEMENTS).map((element) => shortened(element, depth + 1) ?? null);
    return value.length > kept.length ? [...kept, '…'] : kept;
  }
  const entries = Object.entries(value);
  const kept = entries.slice(0, MAX_KEYS).map(([key, field]) => [shortened(key, 0), shortened(field, depth + 1)]);
  return Object.fromEntries(entries.length > kept.length ? [...kept, ['…', '…']] : kept);
}

/** Redact the payload first: a secret that has been cut may no longer be recognised. */
export const exampleOf = (redacted: JsonObject): string => JSON.stringify(shortened(redacted, 0));
