import { statSync } from 'node:fs';
import { readTextIfPresent } from '../../home/files.ts';

/** A larger file is a bundle or a binary, not a hook that someone wrote. */
export const MAX_SCRIPT_BYTES = 1024 * 1024;

export interface Place {
  file: string;
  line: number;
}

/** Code, and where each part of it stands in a file. */
export interface Source {
  text: string;
  placeAt(offset: number): Place;
}

function sourceAt(text: string, start: Place): Source {
  const breaks = [...text.matchAll(/\n/g)].map((match) => match.index);
  return {
    text,
    placeAt(offset) {
      let [low, high] = [0, breaks.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if ((breaks[middle] ?? 0) < offset) low = middle + 1;
        else high = middle;
      }
      return { file: start.file, line: start.line + low };
    },
  };
}

/** Code that is quoted inside other code, between these offsets of it. */
export function embeddedSource(text: string, host: Source, from: number, to: number): Source {
  const [inner, last] = [sourceAt(text, host.placeAt(from)), host.placeAt(to)];
  return { text, placeAt: (offset) => ({ ...last, line: Math.min(inner.placeAt(offset).line, last.line) }) };
}

export function statOf(path: string) {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Undefined for anything but a text file within the limit. */
export function readSource(file: string): Source | undefined {
  const stat = statOf(file);
  const text = stat?.isFile() && stat.size <= MAX_SCRIPT_BYTES ? readTextIfPresent(file) : undefined;
  if (text === undefined || text.includes('\0')) return;
  return sourceAt(text.replaceAll(/\r\n?/g, '\n'), { file, line: 1 });
}
