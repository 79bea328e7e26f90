export interface Span {
  start: number;
  end: number;
}

/**
 * A rule runs only where one of its keywords stands. Its work at one place is bounded, or it stays within a run of
 * characters that cannot hold the keyword again, or it ends in a match that is skipped. So any input takes linear time.
 */
export interface Rule {
  /** Shown in place of the secret. */
  label: string;
  /** In lower case, three characters or more. They match in any case. */
  keywords: string[];
  /** Asked of JSON that is still escaped, to spare decoding it. It may err towards yes, never towards no. */
  suspects(serialised: string, at: number): boolean;
  find(text: string, at: number): Span | undefined;
}

export const MARKER_START = '[REDACTED:';
export const markerFor = (label: string): string => `${MARKER_START}${label}]`;

export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

/** Where a sticky pattern's match ends, or -1. */
export function endOfMatch(sticky: RegExp, text: string, at: number): number {
  sticky.lastIndex = at;
  return sticky.test(text) ? sticky.lastIndex : -1;
}

export const isAlphanumeric = (code: number): boolean =>
  (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122);

/** A letter, a digit, `_` or `-`. */
export const isNameCharacter = (code: number): boolean => isAlphanumeric(code) || code === 95 || code === 45;
