import { readEntry } from '../../clients/transcripts.ts';
import type { ClientName } from '../../model/client.ts';
import type { JsonObject } from '../../model/json.ts';
import type { ReaderState, Reading, Stream } from '../../model/transcript.ts';

/** A line that defeats its reader is still archived, and a later reader may do better. */
export function readingOf(
  client: ClientName,
  stream: Stream,
  state: ReaderState,
  entry: JsonObject,
  at: number,
): Reading {
  try {
    return readEntry(client, stream, state, entry, at);
  } catch {
    return { facts: [] };
  }
}
