import type { Span } from './needles.ts';

const BEFORE_CHARACTERS = 50;
const AFTER_CHARACTERS = 110;
const MAX_HIT_CHARACTERS = 1000;

/** One line around a hit. `…` marks a cut. */
export interface Snippet {
  before: string;
  hit: string;
  after: string;
}

/** Also drops half a surrogate pair, which a cut can leave at either end. */
const oneLine = (text: string) => text.replace(/\s+/g, ' ').replace(/\p{Cs}/gu, '');

export function snippetOf(text: string, span: Span): Snippet {
  const end = Math.min(span.end, span.start + MAX_HIT_CHARACTERS);
  const [from, to] = [Math.max(0, span.start - BEFORE_CHARACTERS), end + AFTER_CHARACTERS];
  return {
    before: (from > 0 ? '…' : '') + oneLine(text.slice(from, span.start)).trimStart(),
    hit: oneLine(text.slice(span.start, end)),
    after: oneLine(text.slice(end, to)).trimEnd() + (to < text.length ? '…' : ''),
  };
}

export const markedSnippet = ({ before, hit, after }: Snippet): string => `${before}>>>${hit}<<<${after}`;
