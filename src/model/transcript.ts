import type { Fact } from './fact.ts';
import type { Json, JsonObject } from './json.ts';
import type { Tokens } from './tokens.ts';

/**
 * One sequence of transcript lines. Clients move their files, so a stream is known by this and never by its path.
 *
 * | name          | lines                                         |
 * |---------------|-----------------------------------------------|
 * | `main`        | the main thread                               |
 * | `agent:<id>`  | one subagent                                  |
 * | `about:<id>`  | each version of a subagent's description file |
 * | `model-calls` | requests made beside the conversation         |
 */
export interface Stream {
  sessionId: string;
  name: string;
}

export const MAIN_STREAM = 'main';
export const agentStream = (agentId: string): string => `agent:${agentId}`;
export const aboutStream = (agentId: string): string => `about:${agentId}`;
export const agentOfStream = (name: string): string | undefined => /^(?:agent|about):(.+)$/s.exec(name)?.[1];

/** What a reader has learnt from a stream's lines so far. It starts empty, and survives a trip through JSON. */
export type ReaderState = object;

export interface Reading {
  facts: Fact[];
  /** The subagent that the line is about. Older clients wrote those into the main stream. */
  agentId?: string;
}

export type ContentBlock =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string }
  | { type: 'tool_use'; id: string; name: string; input: Json }
  | { type: 'tool_result'; toolUseId: string; content: string; isError: boolean };

/** An entry in the one shape that both clients' transcripts are shown in. */
export interface TranscriptMessage {
  type: string;
  uuid?: string;
  parentUuid?: string;
  role?: string;
  isSidechain: boolean;
  blocks: ContentBlock[];
  tokens?: Tokens;
}

/** The furthest time that a Date can hold with a four-digit year. */
const LATEST_TIME_MS = Date.UTC(9999, 0);

/** Many kinds of entry carry no time. They take that of the entry before them. */
export function timeOfEntry(entry: JsonObject): number | undefined {
  const time = typeof entry.timestamp === 'string' ? Date.parse(entry.timestamp) : Number.NaN;
  return time > 0 && time < LATEST_TIME_MS ? time : undefined;
}
