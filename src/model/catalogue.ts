import type { Json } from './json.ts';

export const JSON_TYPES = ['string', 'number', 'boolean', 'object', 'array', 'null'] as const;
export type JsonType = (typeof JSON_TYPES)[number];

/** One type, two, or `any`. A final `?` marks a field that may be absent. */
type FieldNotation = `${JsonType | `${JsonType}|${JsonType}` | 'any'}${'?' | ''}`;

/** By path: `cwd`, `effort.level`, or `tool_calls[].tool_name` for a field of each element of a list. */
export type Fields = Record<string, FieldNotation>;

export interface CatalogueEvent {
  /** The oldest version known to have this event. Some versions reject a settings file that names a later one. */
  since: string;
  /** Whether a hook that only listens is harmless here: by default, when the user asks for all events, or never. */
  subscribe: 'always' | 'all-events' | 'never';
  /** Beside the common ones, which these override. */
  fields: Fields;
  /** Names that people read by mistake, each with the right one. */
  wrongNames?: Record<string, string>;
}

/** What a client sends to its hooks. */
export interface Catalogue {
  /** The client's name as people write it. */
  title: string;
  /** The version that this was last checked against. */
  checkedAgainst: string;
  /** A `tool_response` of its shell tool. */
  sampleShellResult: Json;
  common: Fields;
  events: Record<string, CatalogueEvent>;
}
