import type { Json } from './json.ts';

export type Role = 'user' | 'assistant' | 'tool_call' | 'tool_result';

/**
 * The visible content of an item: what Chat shows and search finds. Never reasoning or a system prompt.
 * An item has at most one part for each role and call, so that the two name it.
 */
export interface Part {
  role: Role;
  callId?: string;
  /** A tool's input as the client's hooks shape it; text for every other role. */
  content: Json;
}
