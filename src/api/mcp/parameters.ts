import { z } from 'zod';
import { catalogues } from '../../clients/catalogues.ts';
import type { Json } from '../../model/json.ts';
import { MAX_ID_CHARACTERS } from '../../model/limits.ts';

export const EVENTS_PER_PAGE = 100;
export const MAX_THREAD_OFFSET = 4999;
const MAX_MODEL_CHARACTERS = 120;
const MAX_QUERY_CHARACTERS = 500;
const MAX_SEARCH_RESULTS = 25;

/** Claude Code's templates send an empty string for a field that the payload lacks, and Codex's pass a null on. */
const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (value === '' || value === null ? undefined : value), schema.optional()).optional();

const name = z.string().max(MAX_ID_CHARACTERS);
const id = name.min(1).refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), 'must be printable');
const word = z.string().regex(/^\w{1,40}$/, 'must be one word');
/** The body has been parsed as JSON already. */
const content = z.unknown() as z.ZodType<Json>;
const whole = (least: number, most = Number.MAX_SAFE_INTEGER) =>
  optional(z.preprocess((value) => (typeof value === 'string' ? Number(value) : value), z.int().min(least).max(most)));

const lifecycle = <Name extends string>(events: Name[]) => ({
  session_id: id,
  event_name: optional(z.enum(events)),
  hook_event_name: optional(z.enum(events)).describe('The same as event_name. If both are sent, they must agree.'),
  model: optional(z.string().max(MAX_MODEL_CHARACTERS)),
  turn_id: optional(id),
  tool_name: optional(name),
  tool_use_id: optional(id),
  agent_id: optional(id),
  agent_type: optional(name),
  source: optional(z.enum(['startup', 'resume', 'clear', 'compact', 'fork'])),
  trigger: optional(z.enum(['manual', 'auto'])),
  cwd: optional(z.string()).describe('Not stored.'),
  transcript_path: optional(z.string()).describe('Not stored.'),
});
const METADATA_ONLY = {
  error: (issue: z.core.$ZodRawIssue) =>
    issue.code === 'unrecognized_keys' ? `This tool takes metadata only, and not ${issue.keys.join(', ')}` : undefined,
};

const authorization = {
  event_name: z.literal('PreToolUse'),
  session_id: id,
  tool_name: name.min(1),
  tool_use_id: id,
};

const page = {
  after: whole(0).describe('A sequence: the events after it.'),
  before: whole(0).describe('A sequence: the events just before it. Not together with after.'),
  limit: whole(1, EVENTS_PER_PAGE).describe(`${EVENTS_PER_PAGE} by default. A smaller page cuts less of long content.`),
};

/** Each tool's parameters. */
export const parameters = {
  codex_hook_event: z.strictObject(
    {
      ...lifecycle([
        ...['SessionStart', 'SessionEnd', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'SubagentStart'],
        ...['SubagentStop', 'PreCompact', 'PostCompact', 'Stop', 'Interrupt'],
      ]),
      permission_mode: optional(z.enum(['default', 'acceptEdits', 'plan', 'dontAsk', 'bypassPermissions'])),
    },
    METADATA_ONLY,
  ),
  claude_hook_event: z.strictObject(
    {
      ...lifecycle(Object.keys(catalogues['claude-code'].events)),
      prompt_id: optional(id).describe('The turn. turn_id means the same.'),
      // An empty type marks the SubagentStop that ends a compaction.
      agent_type: name.optional(),
      source: optional(word),
      trigger: optional(word),
      permission_mode: optional(word),
      duration_ms: whole(0),
    },
    METADATA_ONLY,
  ),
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
  tool_authorize: z.object({
    ...authorization,
    request_id: id,
    input_sha256: z.string().regex(/^[\da-fA-F]{64}$/, 'must be a SHA-256 in hex'),
    turn_id: optional(id),
    agent_id: optional(id),
  }),
  tool_authorize_codex: z.object({ ...authorization, turn_id: id }),
  threads_list: z.strictObject({ offset: whole(0, MAX_THREAD_OFFSET) }),
  threads_read: z.strictObject({ agent_id: id.describe('From threads_list or threads_search.'), ...page }),
  threads_search: z.strictObject({
    query: z.string().trim().min(1).max(MAX_QUERY_CHARACTERS).describe('Words that must all occur. "Quote" a phrase.'),
    agent_id: optional(id).describe('Only this thread.'),
    limit: whole(1, MAX_SEARCH_RESULTS).describe('10 by default.'),
  }),
};

export type ToolName = keyof typeof parameters;
export type Input<Name extends ToolName> = z.infer<(typeof parameters)[Name]>;
