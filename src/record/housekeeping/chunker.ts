// Consecutive items share most of their terms, so they are indexed together, as a chunk.
import { createTermSet } from '../../privacy/term-set.ts';
import { visitTerms } from '../../privacy/terms.ts';
import type { Chunk } from '../../store/search-index.ts';
import { facet, type SearchablePart } from '../../store/searchable-parts.ts';
import { collectAfter } from '../collect-after.ts';

/** Larger chunks make the index smaller, and each hit slower to confirm. */
const CHUNK_CHARACTERS = 96 * 1024;
/** A search must open every chunk whose time covers that of its hits, so none may cover much. */
const MAX_CHUNK_SPAN_MS = 3_600_000;

export interface Draft extends Omit<Chunk, 'session' | 'terms'> {
  parts: SearchablePart[];
  characters: number;
}

/** A chunk whose terms are not blinded yet, and lack those of its session. */
export interface PlainChunk extends Omit<Chunk, 'session' | 'terms'> {
  terms: Int32Array;
  /** As a session's last chunk, it is made again with the next items. */
  isSmall: boolean;
}

export function createChunker() {
  let draft: Draft | undefined;

  function take(): Draft | undefined {
    const taken = draft;
    draft = undefined;
    return taken;
  }

  return {
    take,
    /** Returns the draft that ends before this item, if one does. */
    add(characters: number, parts: SearchablePart[]): Draft | undefined {
      if (draft) draft.characters += characters;
      if (!parts[0]) return;
      const { seq, item } = parts[0];
      const at = Math.floor(item.at);
      const span = draft ? Math.max(draft.lastAt, at) - Math.min(draft.firstAt, at) : 0;
      const ended = draft && (draft.characters > CHUNK_CHARACTERS || span > MAX_CHUNK_SPAN_MS) ? take() : undefined;
      draft ??= { firstSeq: seq, lastSeq: seq, firstAt: at, lastAt: at, parts: [], characters };
      draft.lastSeq = seq;
      draft.firstAt = Math.min(draft.firstAt, at);
      draft.lastAt = Math.max(draft.lastAt, at);
      for (const part of parts) draft.parts.push(part);
      return ended;
    },
  };
}

const terms = createTermSet();

export function chunkOf({ parts, characters, ...place }: Draft, toolOf: (part: SearchablePart) => string): PlainChunk {
  for (const text of new Set(parts.map((part) => part.text))) visitTerms(text, terms.add);
  for (const role of new Set(parts.map((part) => part.role))) terms.add(facet('role', role));
  for (const tool of new Set(parts.filter(({ role }) => role.startsWith('tool')).map(toolOf)))
    terms.add(facet('tool', tool));
  collectAfter(characters);
  return { ...place, terms: terms.take(), isSmall: characters < CHUNK_CHARACTERS / 2 };
}
