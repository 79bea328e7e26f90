import { createKeywordFilter } from './keyword-filter.ts';

/** The low five bits of each of three characters. They are the same in both cases of a letter. */
const windowAt = (text: string, at: number): number =>
  ((text.charCodeAt(at) & 31) << 10) | ((text.charCodeAt(at + 1) & 31) << 5) | (text.charCodeAt(at + 2) & 31);

function standsAt(text: string, at: number, keyword: string): boolean {
  if (at + keyword.length > text.length) return false;
  for (let offset = keyword.length - 1; offset >= 0; offset--) {
    const code = text.charCodeAt(at + offset);
    if ((code >= 65 && code <= 90 ? code | 32 : code) !== keyword.charCodeAt(offset)) return false;
  }
  return true;
}

/** Finds many keywords in one pass. */
export function createKeywordScanner<Owner extends { keywords: string[] }>(owners: Owner[]) {
  const entries = owners.flatMap((owner) => owner.keywords.map((keyword) => ({ keyword, owner })));
  const byWindow = Map.groupBy(entries, ({ keyword }) => windowAt(keyword, 0));
  const search = createKeywordFilter(entries.map(({ keyword }) => keyword));

  /** The first keyword from `from` on for which `judge` has a result. `judge` must not scan. */
  return <Result>(text: string, from: number, judge: (owner: Owner, text: string, at: number) => Result | undefined) =>
    search(text, from, (at) => {
      const candidates = at + 2 < text.length && byWindow.get(windowAt(text, at));
      if (!candidates) return;
      for (const { keyword, owner } of candidates) {
        const result = standsAt(text, at, keyword) ? judge(owner, text, at) : undefined;
        if (result !== undefined) return result;
      }
    });
}
