/** Finds strings in valid JSON text without parsing the rest. A span includes its quotes. */
import type { Span } from './rule.ts';

function isEscaped(json: string, at: number): boolean {
  let first = at;
  while (json.charCodeAt(first - 1) === 92) first--;
  return (at - first) % 2 === 1;
}

function endOfString(json: string, inside: number): number {
  let quote = json.indexOf('"', inside);
  while (quote >= 0 && isEscaped(json, quote)) quote = json.indexOf('"', quote + 1);
  return quote < 0 ? json.length : quote + 1;
}

export function stringAround(json: string, inside: number): Span {
  let start = json.lastIndexOf('"', inside);
  while (start > 0 && isEscaped(json, start)) start = json.lastIndexOf('"', start - 1);
  return { start, end: endOfString(json, inside) };
}

/** `outside` lies in no string. */
export function stringAfter(json: string, outside: number): Span | undefined {
  const start = json.indexOf('"', outside);
  return start < 0 ? undefined : { start, end: endOfString(json, start + 1) };
}

/** The strings of the value that starts at `at`: the value itself, or all that it holds. */
export function* stringsOfValue(json: string, at: number): Generator<Span> {
  let depth = 0;
  do {
    const character = json[at];
    if (character === '"') {
      const start = at;
      at = endOfString(json, at + 1);
      yield { start, end: at };
      continue;
    }
    if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') depth--;
    at++;
  } while (depth > 0 && at < json.length);
}

export const decodeString = (json: string, { start, end }: Span): string => JSON.parse(json.slice(start, end));
