import type { SessionClient } from './client.ts';
import type { Fact } from './fact.ts';
import type { Part } from './part.ts';

/** What the hook process knows and no payload says. */
export interface Origin {
  /** The client's process. */
  pid?: number;
  version?: string;
  projectDir?: string;
  /** A person is at a terminal. */
  interactive?: boolean;
}

export interface ItemMeta extends Origin {
  /** The project, as this machine's folders showed it when the item arrived. */
  project?: string;
  /** When the client's process started, which tells it from a later one with the same pid. */
  processStart?: string;
  /** On a team's server: the machine that it came from. */
  machine?: string;
  /** The size in bytes before it was cut to the limit. */
  cutFrom?: number;
  /** Hookline put this payload together, or left fields out, so it says nothing about what the client sends. */
  isPartial?: boolean;
  /** On a note that stands for a transcript entry whose content is not kept. */
  fromEntry?: boolean;
  /** On a note that was made from a hook's content. */
  fromHook?: boolean;
  /** On a note whose call's input or output may go on in further notes. */
  isPiece?: boolean;
}

/**
 * One thing in a session's archive, already redacted. All else in the store can be derived from items again.
 *
 * | kind    | name                            | body                          |
 * |---------|---------------------------------|-------------------------------|
 * | `hook`  | the event's id                  | the payload                   |
 * | `entry` | its stream, such as `main`      | one line of a transcript      |
 * | `file`  | the file's name                 | a large tool output           |
 * | `note`  | an id that a retry repeats      | a `Note` as JSON              |
 *
 * All but entries are stored once per name.
 */
export interface Item {
  kind: 'hook' | 'entry' | 'file' | 'note';
  name: string;
  /** Milliseconds since 1970. A hook's has microseconds as its fraction. */
  at: number;
  meta?: ItemMeta;
  body: string;
}

/** The columns that hooks are listed by. */
export interface HookSummary {
  eventName: string;
  toolName?: string;
  callId?: string;
  cwd?: string;
  /** A hash of the names and types of its fields. */
  shape?: number;
}

/** Facts that come with no payload or transcript line behind them: from MCP, another machine, or Hookline itself. */
export interface Note {
  facts: Fact[];
  parts?: Part[];
}

/** An item with what it says. This is what intake stores and publishes. */
export interface SessionRecord {
  sessionId: string;
  client: SessionClient;
  item: Item;
  facts: Fact[];
  /** Present for a hook. */
  hook?: HookSummary;
}
