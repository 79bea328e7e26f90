import { distance } from 'fastest-levenshtein';

const folded = (name: string) => name.toLowerCase().replaceAll(/[-_]/g, '');

/** The candidate that differs from the name only in case, separators or a slip of the hand. */
export function similarName(name: string, candidates: Iterable<string>): string | undefined {
  const allowed = Math.min(2, Math.floor(name.length / 5));
  return [...candidates]
    .map((candidate) => ({ candidate, edits: distance(folded(name), folded(candidate)) }))
    .filter(({ edits }) => edits <= allowed)
    .sort((a, b) => a.edits - b.edits)[0]?.candidate;
}
