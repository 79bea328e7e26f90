/**
 * The terms of a text: each word in lower case, its camelCase and digit parts, and, in scripts written without spaces,
 * each character and each pair. Names are made of common words, so neighbours within a name (`userName`, `user_name`,
 * `user-name`) are a term as well, and so is each step of a path.
 * A term is a 32-bit number that is worked out while reading, so no string is made for
 * it. Two terms may share a number: that costs the reading of a chunk, since every hit is confirmed in the text.
 */

/** A `part` and a `pair` of parts lie within the `whole` that is visited next. A `step` ends with that word. */
export type TermVisitor = (term: number, start: number, end: number, kind: 'whole' | 'part' | 'pair' | 'step') => void;

const [OTHER, LOWER, UPPER, DIGIT, UNSPACED] = [1, 2, 3, 4, 5];
const UNSPACED_SCRIPTS = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}ー]/u;
/** Longer words are hashes and encoded data. They are found whole, and their parts would only fill the index. */
const MAX_SPLIT_CHARACTERS = 64;
const SEED = 0x811c9dc5 | 0;

// Both tables are filled as characters are met.
const kinds = new Uint8Array(0x10000);
const folded = new Uint16Array(0x10000);

function learn(code: number): number {
  const character = String.fromCharCode(code);
  const lower = character.toLowerCase();
  folded[code] = character === 'ς' ? 'σ'.charCodeAt(0) : lower.charCodeAt(0);
  let kind = OTHER;
  // Half of a surrogate pair stands for an emoji or a rare ideograph. A variation selector only styles its neighbour.
  if (UNSPACED_SCRIPTS.test(character) || (code >= 0xd800 && code <= 0xdfff)) kind = UNSPACED;
  else if (/\p{N}/u.test(character)) kind = DIGIT;
  else if (/[\p{L}\p{M}]/u.test(character) && code >> 4 !== 0xfe0) kind = lower === character ? LOWER : UPPER;
  kinds[code] = kind;
  return kind;
}

const kindAt = (text: string, at: number) => kinds[text.charCodeAt(at)] || learn(text.charCodeAt(at));
const isWordKind = (kind: number) => kind !== OTHER && kind !== UNSPACED;

function mix(hash: number, code: number): number {
  const product = Math.imul(hash ^ (folded[code] as number), 0x9e3779b1);
  return product ^ (product >>> 15);
}

function visitParts(text: string, start: number, end: number, visit: TermVisitor): void {
  let partStart = start;
  let pairStart = start;
  let part = SEED;
  let pair = SEED;
  let before = OTHER;
  for (let at = start; at <= end; at++) {
    const kind = at < end ? kindAt(text, at) : OTHER;
    // getURL, utf8 and the S of HTTPServer
    const startsPart =
      kind === before
        ? kind === UPPER && at + 1 < end && kindAt(text, at + 1) === LOWER
        : at > start && !(before === UPPER && kind === LOWER);
    if (startsPart) {
      visit(part, partStart, at, 'part');
      if (partStart > start) visit(pair, pairStart, at, 'pair');
      if (at === end) return;
      pairStart = partStart;
      partStart = at;
      pair = part;
      part = SEED;
    }
    part = mix(part, text.charCodeAt(at));
    pair = mix(pair, text.charCodeAt(at));
    before = kind;
  }
}

const isJoiner = (code: number) => code === 95 || code === 45;

/** In a hash or an id, letters and digits take turns all the time. Its pieces mean nothing. */
const MAX_DIGIT_TURNS = 2;

/** A step is a word after a slash, and only this much before it, since a query may start in the middle of a name. */
const STEP_LEAD_CHARACTERS = 3;

function visitStep(text: string, word: number, start: number, end: number, visit: TermVisitor): void {
  const from = start - 1 - STEP_LEAD_CHARACTERS;
  let hash = word;
  for (let at = from; at < start - 1; at++) {
    if (at < 0 || !isWordKind(kindAt(text, at))) return;
    hash = mix(hash, text.charCodeAt(at));
  }
  visit(~hash, from, end, 'step');
}

export function visitTerms(text: string, visit: TermVisitor): void {
  // The word before, if it may be joined to the next.
  let lastHash = 0;
  let lastStart = 0;
  let lastEnd = -2;
  for (let at = 0; at < text.length;) {
    let kind = kindAt(text, at);
    if (kind === OTHER) at++;
    else if (kind === UNSPACED) {
      const single = mix(SEED, text.charCodeAt(at));
      visit(single, at, ++at, 'whole');
      if (at < text.length && kindAt(text, at) === UNSPACED)
        visit(mix(single, text.charCodeAt(at)), at - 1, at + 1, 'whole');
    } else {
      const start = at;
      let hash = SEED;
      let changes = 0;
      let digitTurns = 0;
      for (let before = kind; isWordKind(kind); kind = ++at < text.length ? kindAt(text, at) : OTHER) {
        hash = mix(hash, text.charCodeAt(at));
        if (kind === before) continue;
        if (at > start + 1 || before !== UPPER || kind !== LOWER) changes++;
        if (kind === DIGIT || before === DIGIT) digitTurns++;
        before = kind;
      }
      if (changes > 0 && digitTurns <= MAX_DIGIT_TURNS && at - start <= MAX_SPLIT_CHARACTERS)
        visitParts(text, start, at, visit);
      if (start > 0 && text.charCodeAt(start - 1) === 47 && digitTurns <= MAX_DIGIT_TURNS)
        visitStep(text, hash, start, at, visit);
      visit(hash, start, at, 'whole');
      if (digitTurns > 0) continue;
      if (lastEnd === start - 1 && isJoiner(text.charCodeAt(lastEnd)))
        visit(Math.imul(lastHash, 0x85ebca6b) ^ hash, lastStart, at, 'whole');
      lastHash = hash;
      lastStart = start;
      lastEnd = at;
    }
  }
}

/** Widens a range to the words that it touches, by no more than a word that has parts can be long. */
export function wordsAround(text: string, start: number, end: number): [start: number, end: number] {
  const [least, most] = [Math.max(0, start - MAX_SPLIT_CHARACTERS), Math.min(text.length, end + MAX_SPLIT_CHARACTERS)];
  while (start > least && isWordKind(kindAt(text, start - 1))) start--;
  while (end < most && isWordKind(kindAt(text, end))) end++;
  return [start, end];
}

/** A term for something that is known about a text, such as its tool. */
export const facetTerm = (facet: string, value: string): number => Bun.hash.xxHash32(`${facet}\n${value}`) | 0;
