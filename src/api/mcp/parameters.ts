import { z } from 'zod';
import { id, name, optional, whole } from '../../clients/mcp-parameters.ts';
import type { Json } from '../../model/json.ts';

export const EVENTS_PER_PAGE = 100;
export const MAX_THREAD_OFFSET = 4999;
const MAX_QUERY_CHARACTERS = 500;
const MAX_SEARCH_RESULTS = 25;

/** The body has been parsed as JSON already. */
const content = z.unknown() as z.ZodType<Json>;

const page = {
  after: whole(0).describe('A sequence: the events after it.'),
  before: whole(0).describe('A sequence: the events just before it. Not together with after.'),
  limit: whole(1, EVENTS_PER_PAGE).describe(`${EVENTS_PER_PAGE} by default. With 1, a truncated event comes whole.`),
};

/** The parameters of the tools that all clients share. */
export const parameters = {
  chat_hook_event: z.object({
    hook_event_name: z.enum(['UserPromptSubmit', 'Stop', 'PreToolUse', 'PostToolUse']),
    session_id: id,
    turn_id: optional(id).describe("Required for UserPromptSubmit and Stop. Claude Code's prompt_id."),
    tool_use_id: optional(id).describe('Required for PreToolUse and PostToolUse.'),
    agent_id: optional(id),
    prompt: optional(z.string()),
    last_assistant_message: optional(z.string()),
    tool_name: optional(name),
    tool_input: optional(content),
    tool_response: content.optional(),
  }),
  chat_capture: z.object({
    event_id: id.describe('Stable for each message. A retry is stored once.'),
    role: z.enum(['user', 'assistant', 'tool_call', 'tool_result']),
    content: content
      .refine((value) => value !== undefined && value !== null, 'is required')
      .describe('Text or JSON, up to 128 KiB. Split larger content across event ids.'),
    phase: optional(z.enum(['commentary', 'final_answer'])).describe('For the assistant only. Omit it if unknown.'),
    tool_name: optional(name).describe('Required for tool events.'),
    tool_call_id: optional(id).describe('Required for tool events.'),
    occurred_at: optional(z.iso.datetime({ offset: true, error: 'must be an ISO 8601 time with its zone' })),
  }),
  chat_events_list: z.strictObject(page),
  threads_list: z.strictObject({ offset: whole(0, MAX_THREAD_OFFSET) }),
  threads_read: z.strictObject({ agent_id: id.describe('From threads_list or threads_search.'), ...page }),
  threads_search: z.strictObject({
    query: z.string().trim().min(1).max(MAX_QUERY_CHARACTERS).describe('Words that must all occur. "Quote" a phrase.'),
    agent_id: optional(id).describe('Only this thread.'),
    limit: whole(1, MAX_SEARCH_RESULTS).describe('10 by default.'),
  }),
};

export type SharedToolName = keyof typeof parameters;
export type Input<Name extends SharedToolName> = z.infer<(typeof parameters)[Name]>;
