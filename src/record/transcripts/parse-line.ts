import { asObject, type JsonObject } from '../../model/json.ts';
import { MAX_LINE_BYTES } from './lines.ts';

export interface Parsed {
  entry: JsonObject;
  text: string;
}

const ENTRY_START = /\{"(?:parentUuid|timestamp|type)":/g;
const MAX_RESCUE_ATTEMPTS = 64;

export function parseEntry(text: string): Parsed | undefined {
  try {
    const entry = asObject(JSON.parse(text));
    return entry && { entry, text };
  } catch {
    // The parser's message would quote the line.
  }
}

/** A client that was killed leaves half a line, and on resuming writes its next line straight after it. */
export function rescueEntry(damaged: string): Parsed | undefined {
  for (const { index } of damaged.matchAll(ENTRY_START).take(MAX_RESCUE_ATTEMPTS)) {
    const parsed = index > 0 ? parseEntry(damaged.slice(index)) : undefined;
    if (parsed?.entry.sessionId || parsed?.entry.payload) return parsed;
  }
}

export const damageOf = (text: string): string =>
  text ? 'not a JSON object' : `longer than ${MAX_LINE_BYTES / 1024 / 1024} MB`;

/** Tells lines apart without keeping them. */
export const hashOfLine = (text: string): string => Bun.hash(text).toString(36);
