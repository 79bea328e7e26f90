import type { Catalogue } from '../../model/catalogue.ts';

const turn = { model: 'string', turn_id: 'string', agent_id: 'string?', agent_type: 'string?' } as const;
const step = { ...turn, permission_mode: 'string' } as const;
const tool = { ...step, tool_name: 'string', tool_input: 'any', tool_target_is_remote: 'boolean?' } as const;
const call = { ...tool, tool_use_id: 'string' } as const;
const stop = { ...step, stop_hook_active: 'boolean', last_assistant_message: 'string|null' } as const;
const subagent = { agent_id: 'string', agent_type: 'string' } as const;
const compaction = { ...turn, trigger: 'string' } as const;
const request = {
  ...turn,
  request_id: 'string',
  thread_id: 'string',
  kind: 'string',
  attempt_number: 'number',
} as const;

const wrongToolNames = { tool: 'tool_name', tool_args: 'tool_input', call_id: 'tool_use_id' };

export const codexCatalogue = {
  title: 'Codex',
  checkedAgainst: '0.177.4',
  sampleShellResult: 'On branch main\n',
  common: { session_id: 'string', transcript_path: 'string|null', cwd: 'string', hook_event_name: 'string' },
  events: {
    SessionStart: {
      since: '0.114.0',
      subscribe: 'always',
      fields: { model: 'string', permission_mode: 'string', source: 'string' },
      wrongNames: { reason: 'source', trigger: 'source' },
    },
    SessionEnd: {
      since: '0.145.0',
      subscribe: 'always',
      fields: { reason: 'string' },
      wrongNames: { end_reason: 'reason', exit_reason: 'reason' },
    },
    UserPromptSubmit: {
      since: '0.116.0',
      subscribe: 'always',
      fields: { ...step, prompt: 'string' },
      wrongNames: { user_prompt: 'prompt', message: 'prompt', prompt_id: 'turn_id' },
    },
    PreToolUse: { since: '0.117.0', subscribe: 'always', fields: call, wrongNames: wrongToolNames },
    PermissionRequest: {
      since: '0.124.0',
      subscribe: 'always',
      fields: tool,
      wrongNames: { tool: 'tool_name', tool_args: 'tool_input' },
    },
    PostToolUse: {
      since: '0.117.0',
      subscribe: 'always',
      fields: { ...call, tool_response: 'any' },
      wrongNames: { ...wrongToolNames, tool_output: 'tool_response', tool_result: 'tool_response' },
    },
    SubagentStart: { since: '0.133.0', subscribe: 'always', fields: { ...step, ...subagent } },
    SubagentStop: {
      since: '0.133.0',
      subscribe: 'always',
      fields: { ...stop, ...subagent, agent_transcript_path: 'string|null' },
    },
    PreCompact: { since: '0.133.0', subscribe: 'always', fields: compaction },
    PostCompact: { since: '0.133.0', subscribe: 'always', fields: compaction },
    Stop: {
      since: '0.114.0',
      subscribe: 'always',
      fields: stop,
      wrongNames: { last_message: 'last_assistant_message' },
    },
    Interrupt: { since: '0.153.3', subscribe: 'always', fields: step },
    // These two delay every model request, and the rollout has the same token counts.
    PreModelRequest: { since: '0.177.4', subscribe: 'all-events', fields: request },
    PostModelRequest: {
      since: '0.177.4',
      subscribe: 'all-events',
      fields: {
        ...request,
        status: 'string',
        error: 'string|null',
        response_id: 'string|null',
        token_usage: 'object|null',
        'token_usage.input_tokens': 'number',
        'token_usage.cached_input_tokens': 'number',
        'token_usage.cache_write_input_tokens': 'number?',
        'token_usage.output_tokens': 'number',
        'token_usage.reasoning_output_tokens': 'number',
        'token_usage.total_tokens': 'number',
      },
      wrongNames: { usage: 'token_usage' },
    },
  },
} as const satisfies Catalogue;
