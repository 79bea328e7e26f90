/**
 * Passes over text in which no keyword starts, at one table look-up for every two characters. Keywords are dealt into
 * groups, and the table has a bit for each group that allows a pair of characters as its first, second or third. Where
 * three pairs in a row suit one group, a keyword may start. That is a shift-and search, on pairs.
 */

/** Text is copied into bytes a piece at a time, to be read in pairs. */
const PIECE_CHARACTERS = 4096;
const GROUPS = 10;
const ALL_GROUPS = 2 ** GROUPS - 1;
const PAIRS_COMPARED = 3;
/** Leaves out the bit that tells the cases of a letter apart. */
const CHARACTER_MASK = 0x5f;
const PAIR_MASK = 0x5f5f;
const ANY_CHARACTER = [...new Set(Array.from({ length: 128 }, (_, code) => code & CHARACTER_MASK))];

const piece = Buffer.alloc(PIECE_CHARACTERS + 2 * PAIRS_COMPARED);
const pairs = new Uint16Array(piece.buffer, piece.byteOffset, piece.length / 2);

/** A short keyword lets any pair follow it, so it shares its group only with its like. */
function groupOf(keyword: string, index: number, shift: number): number {
  if (keyword.length > 4) return 4 + 3 * shift + (index % 3);
  return 2 * (keyword.length - 3) + shift;
}

function tableFor(keywords: string[]): Int32Array {
  const table = new Int32Array(PAIR_MASK + 1);
  let anyPair = 0;
  for (const [index, keyword] of keywords.entries()) {
    for (const shift of [0, 1]) {
      const allowed = (at: number) => (keyword[at] ? [keyword.charCodeAt(at) & CHARACTER_MASK] : ANY_CHARACTER);
      for (let place = 0; place < PAIRS_COMPARED; place++) {
        const [at, bit] = [2 * place - shift, 1 << (place * GROUPS + groupOf(keyword, index, shift))];
        if (at >= keyword.length) anyPair |= bit;
        else for (const a of allowed(at)) for (const b of allowed(at + 1)) (table[a | (b << 8)] as number) |= bit;
      }
    }
  }
  for (const a of ANY_CHARACTER) for (const b of ANY_CHARACTER) (table[a | (b << 8)] as number) |= anyPair;
  return table;
}

function nextPair(table: Int32Array, first: number, end: number): number {
  let suited = 0;
  for (let index = first; index < end + PAIRS_COMPARED - 1; index++) {
    suited = ((suited << GROUPS) | ALL_GROUPS) & (table[(pairs[index] as number) & PAIR_MASK] as number);
    if (suited >> (GROUPS * (PAIRS_COMPARED - 1))) return index - (PAIRS_COMPARED - 1);
  }
  return end;
}

/** Keywords are ASCII, and have three characters or more. */
export function createKeywordFilter(keywords: string[]) {
  const table = tableFor(keywords);
  /** Asks `look` about each place from `from` on where a keyword may start, until it has a result. It must not search. */
  return function search<Result>(text: string, from: number, look: (at: number) => Result | undefined) {
    for (; from < text.length; from += PIECE_CHARACTERS) {
      const end = Math.min(piece.write(text.slice(from, from + piece.length), 'latin1'), PIECE_CHARACTERS) >> 1;
      for (let pair = nextPair(table, 0, end); pair < end; pair = nextPair(table, pair + 1, end)) {
        const result = look(from + 2 * pair) ?? look(from + 2 * pair + 1);
        if (result !== undefined) return result;
      }
    }
  };
}
