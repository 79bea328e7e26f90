import type { JsonObject } from '../model/json.ts';
import type { Stream } from '../model/transcript.ts';

/** A file that lies beside a session's `main` transcript: more lines, a large output, or a description `of` lines. */
export type Companion =
  | { kind: 'lines'; main: string; about: string }
  | { kind: 'output'; main: string }
  | { kind: 'about'; main: string; of: string };

/** How a client lays its transcripts out on disk. */
export interface TranscriptFiles {
  /** Within the client's folder. */
  folders: string[];
  companionAt?(path: string): Companion | undefined;
  /** The stream that this line says it is in, if the line is this client's. */
  streamOf(entry: JsonObject, fileName: string): Stream | undefined;
  /** Where the line does not know its session: part of the name of the file that does. */
  parentFileOf?(entry: JsonObject): string | undefined;
  /** In files that were joined end to end, this line is the first of another stream. */
  leaves(stream: Stream, entry: JsonObject, previous: JsonObject | undefined): boolean;
}
