import { markerFor } from './rule.ts';

const MARKER = /(\[REDACTED:[a-z\d-]{1,20}\])/;
const LINKING_KEY = /(?:^id|_id|Id|[uU]uid|UUID|ID|^timestamp)"\s*:\s*$/;
const LINKING_VALUE =
  /^(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?:toolu|msg|req|call|resp)_\w+|\d{4}-\d\d-\d\dT[\d:.]+Z)$/;

/** The ids and times that hold a record together. A broad pattern, such as nine digits, must not merge two sessions. */
export const isLink = (json: string, start: number, value: string): boolean =>
  LINKING_VALUE.test(value) &&
  LINKING_KEY.test(json.slice(json.lastIndexOf('"', json.lastIndexOf('"', start - 1) - 1) + 1, start));

/** Applies the user's own patterns, and leaves earlier markers whole. */
export function createCustomRedaction(sources: string[]): (text: string) => string {
  const patterns = sources.map((source) => new RegExp(source, 'gm'));
  const replace = (text: string, pattern: RegExp) =>
    text
      .split(MARKER)
      .map((piece, index) => (index % 2 ? piece : piece.replace(pattern, (match) => match && markerFor('custom'))))
      .join('');
  return (text) =>
    patterns.reduce((result, pattern) => (result.search(pattern) < 0 ? result : replace(result, pattern)), text);
}
