import * as fc from 'fast-check';

const awkward = fc.constantFrom(1e300, -1, 0.5, 2 ** 53, '\0', '\ud800', '__proto__', 'x'.repeat(300));

/** Edits that each put any value in some place of some entry. */
export const wrongFields = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.oneof(awkward, fc.jsonValue({ maxDepth: 2 }))), {
  minLength: 40,
  maxLength: 80,
});

function* places(value) {
  for (const key of value && typeof value === 'object' ? Object.keys(value) : []) {
    yield [value, key];
    yield* places(value[key]);
  }
}

export function withWrongFields(entries, edits) {
  const broken = structuredClone(entries);
  for (const [line, place, value] of edits) {
    const all = [...places(broken[line % broken.length])];
    const [parent, key] = all[place % all.length];
    parent[key] = structuredClone(value);
  }
  return broken;
}
