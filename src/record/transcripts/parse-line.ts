import type { JsonObject } from '../../model/json.ts';
import { isNestedTooDeeply } from '../../model/json-depth.ts';
import { MAX_JSON_DEPTH } from '../../model/limits.ts';
import { parseObject } from '../../model/parse-object.ts';
import { collectAfter } from '../collect-after.ts';
import { MAX_LINE_BYTES } from './lines.ts';

export interface Parsed {
  entry: JsonObject;
  text: string;
}

const ENTRY_START = /\{"(?:parentUuid|timestamp|type)":/g;
const MAX_RESCUE_ATTEMPTS = 64;

export function parseEntry(text: string): Parsed | undefined {
  try {
    return { entry: parseObject(text, 'The line'), text };
  } catch {
    // `damageOf` says why.
  } finally {
    collectAfter(text.length);
  }
}

/** A client that was killed leaves half a line, and on resuming writes its next line straight after it. */
export function rescueEntry(damaged: string): Parsed | undefined {
  for (const { index } of damaged.matchAll(ENTRY_START).take(MAX_RESCUE_ATTEMPTS)) {
    const parsed = index > 0 ? parseEntry(damaged.slice(index)) : undefined;
    if (parsed?.entry.sessionId || parsed?.entry.payload) return parsed;
  }
}

export function damageOf(text: string): string {
  if (!text) return `longer than ${MAX_LINE_BYTES / 1024 / 1024} MB`;
  return isNestedTooDeeply(text) ? `nested more than ${MAX_JSON_DEPTH} levels deep` : 'not a JSON object';
}

/** Tells lines apart without keeping them. */
export const hashOfLine = (text: string): string => Bun.hash(text).toString(36);
