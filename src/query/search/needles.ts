import { visitTerms, wordsAround } from '../../privacy/terms.ts';

export interface Span {
  start: number;
  end: number;
}

/** One thing that a text must hold: a word with the punctuation on it, or a phrase in quotes. */
export interface Needle {
  /** For each of its words: that word whole, or, within a longer name, each pair of its parts. */
  clauses: number[][][];
  pattern: RegExp;
}

/** Quotes make a phrase only where they stand around words. Anywhere else they are text, like all punctuation. */
const PHRASE_OR_WORD = /"([^"]*[^"\s][^"]*)"(?!\S)|\S+/g;

export const literalPattern = (text: string): RegExp =>
  new RegExp(text.trim().split(/\s+/).map(RegExp.escape).join('\\s+'), 'giu');

function needleOf(text: string): Needle {
  const clauses: number[][][] = [];
  let pairs: number[] = [];
  visitTerms(text, (term, _start, end, kind) => {
    // The last word may go on in the text, where its step is then another.
    if (kind === 'step' && end < text.trimEnd().length) clauses.push([[term]]);
    if (kind === 'pair') pairs.push(term);
    if (kind !== 'whole') return;
    clauses.push(pairs.length > 1 ? [[term], pairs] : [[term]]);
    pairs = [];
  });
  return { clauses, pattern: literalPattern(text) };
}

export const needlesOf = (query: string): Needle[] =>
  [...query.matchAll(PHRASE_OR_WORD)].map(([word, phrase]) => needleOf(phrase ?? word));

/** The same test as the index makes, on the terms within the span: so `cart` is in `cartTotal`, and not in `cartoon`. */
function hasTerms(text: string, span: Span, { clauses }: Needle): boolean {
  const [from, to] = wordsAround(text, span.start, span.end);
  const present = new Set<number>();
  visitTerms(text.slice(from, to), (term, start, end) => {
    if (from + start >= span.start && from + end <= span.end) present.add(term);
  });
  return clauses.every((clause) => clause.some((terms) => terms.every((term) => present.has(term))));
}

export function findPattern(text: string, pattern: RegExp, accepts = (_: Span) => true): Span | undefined {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const span = { start: match.index, end: match.index + match[0].length };
    if (span.end > span.start && accepts(span)) return span;
    pattern.lastIndex = span.start + ((text.codePointAt(span.start) ?? 0) > 0xffff ? 2 : 1);
  }
}

/** Finds a text's hit if it holds every needle: where they stand side by side as typed, else the first needle. */
export function createNeedleFinder(query: string, needles: Needle[]): (text: string) => Span | undefined {
  const find = (text: string, needle: Needle) =>
    findPattern(text, needle.pattern, (span) => hasTerms(text, span, needle));
  const asTyped = needles.length > 1 ? needleOf(query) : undefined;
  return (text) => {
    let first: Span | undefined;
    for (const needle of needles) {
      const span = find(text, needle);
      if (!span) return;
      first ??= span;
    }
    return (asTyped && find(text, asTyped)) ?? first;
  };
}
