/** The low five bits of each of the last three characters. They are the same in both cases of a letter. */
const WINDOW_MASK = 0x7fff;
const WINDOW_LENGTH = 3;

function standsAt(text: string, at: number, keyword: string): boolean {
  for (let offset = keyword.length - 1; offset >= 0; offset--) {
    const code = text.charCodeAt(at + offset);
    if ((code >= 65 && code <= 90 ? code | 32 : code) !== keyword.charCodeAt(offset)) return false;
  }
  return true;
}

/** Finds many keywords in one pass, at one table look-up for each character. */
export function createKeywordScanner<Owner extends { keywords: string[] }>(owners: Owner[]) {
  const bucketOfWindow = new Uint8Array(WINDOW_MASK + 1);
  const buckets: { keyword: string; owner: Owner }[][] = [[]];
  for (const owner of owners) {
    for (const keyword of owner.keywords) {
      const window = [...keyword.slice(0, WINDOW_LENGTH)].reduce((bits, c) => (bits << 5) | (c.charCodeAt(0) & 31), 0);
      bucketOfWindow[window] ||= buckets.push([]) - 1;
      buckets[bucketOfWindow[window]]?.push({ keyword, owner });
    }
  }

  /** The first keyword from `from` on for which `judge` has a result. */
  return function scan<Result>(
    text: string,
    from: number,
    judge: (owner: Owner, text: string, at: number) => Result | undefined,
  ): Result | undefined {
    let window = 0;
    for (let index = from; index < text.length; index++) {
      window = ((window << 5) | (text.charCodeAt(index) & 31)) & WINDOW_MASK;
      const bucket = bucketOfWindow[window];
      if (!bucket) continue;
      const at = index - WINDOW_LENGTH + 1;
      if (at < from) continue;
      for (const { keyword, owner } of buckets[bucket] ?? []) {
        const result = standsAt(text, at, keyword) ? judge(owner, text, at) : undefined;
        if (result !== undefined) return result;
      }
    }
  };
}
