import { endOfMatch, type Rule } from './rule.ts';

const HEADER = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/y;
const FULL_LINE = /(?<!\\)[A-Za-z\d+/]{40}/;
const BASE64 = /[A-Za-z\d+/]*=*/y;
/** Room for the headers of an encrypted key before its first line. */
const MAX_PREAMBLE_CHARACTERS = 200;
/** Room for what tools put between lines: numbers, file names, diff marks, quotes and indentation. */
const MAX_GAP_CHARACTERS = 120;

const LAST_LINE =
  /^([\s\S]{0,120}?[A-Za-z\d+/=])[^A-Za-z\d+/=]{0,40}?(?:\\+[rn])*-----END|^\r?\n[A-Za-z\d+/]+=*(?=\s*$)/;

/** The body of a PEM key, also when it is cut short or its lines are decorated. A header alone is no secret. */
export const PRIVATE_KEY_RULE: Rule = {
  label: 'private-key',
  keywords: ['-----begin '],
  suspects: (serialised, at) => endOfMatch(HEADER, serialised, at) >= 0,
  find(text, at) {
    let end = endOfMatch(HEADER, text, at);
    if (end < 0) return;
    let start: number | undefined;
    for (let room = MAX_PREAMBLE_CHARACTERS; ; room = MAX_GAP_CHARACTERS) {
      const ahead = text.slice(end, end + room + 40);
      const gap = ahead.search(FULL_LINE);
      if (gap < 0 || ahead.slice(0, gap).includes('-----END')) {
        if (start === undefined) return;
        const last = LAST_LINE.exec(ahead);
        return { start, end: end + (last?.[1] ?? last?.[0] ?? '').length };
      }
      start ??= end + gap;
      end = endOfMatch(BASE64, text, end + gap);
    }
  },
};

/** For a key that comes as a list of lines, as in the patch of an edit. */
export const opensPrivateKey = (line: string): boolean =>
  /BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----\s*$/.test(line);
export const continuesPrivateKey = (line: string): boolean =>
  /^[ +-]?[ \t]{0,40}(?:[A-Za-z\d+/=]*|(?:Proc-Type|DEK-Info|Version|Comment): .*)\r?\n?$/.test(line);
