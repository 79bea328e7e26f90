import type { Catalogue } from '../../model/catalogue.ts';

const tool = {
  tool_name: 'string',
  tool_input: 'object',
  mcp_server: 'object?',
  'mcp_server.name': 'string',
  'mcp_server.source': 'string',
} as const;
const call = { ...tool, tool_use_id: 'string' } as const;
const stop = {
  stop_hook_active: 'boolean',
  last_assistant_message: 'string?',
  background_tasks: 'array?',
  session_crons: 'array?',
} as const;
const subagent = { agent_id: 'string', agent_type: 'string' } as const;
const modelSwitch = {
  from_model: 'string',
  to_model: 'string',
  requested_model: 'string|null',
  source: 'string',
  context_tokens: 'number',
  prompt_cache_warm: 'boolean',
  cache_ttl: 'string',
  estimated_cache_write_usd: 'number',
  pricing: 'string',
} as const;
const task = {
  task_id: 'string',
  task_subject: 'string',
  task_description: 'string?',
  teammate_name: 'string?',
  team_name: 'string?',
} as const;
const elicitation = { mcp_server_name: 'string', elicitation_id: 'string?', mode: 'string?' } as const;

const wrongToolNames = { tool: 'tool_name', tool_args: 'tool_input', parameters: 'tool_input' };
const wrongSubagentNames = { subagent_id: 'agent_id', subagent_type: 'agent_type', agent_name: 'agent_type' };

export const claudeCodeCatalogue = {
  title: 'Claude Code',
  checkedAgainst: '2.1.358',
  sampleShellResult: { stdout: 'On branch main', stderr: '', interrupted: false },
  common: {
    session_id: 'string',
    transcript_path: 'string',
    cwd: 'string',
    hook_event_name: 'string',
    prompt_id: 'string?',
    permission_mode: 'string?',
    agent_id: 'string?',
    agent_type: 'string?',
    model: 'string?',
    effort: 'object?',
    'effort.level': 'string',
    context_window: 'object?',
    'context_window.context_window_size': 'number',
  },
  events: {
    SessionStart: {
      since: '1.0.62',
      subscribe: 'always',
      fields: {
        source: 'string',
        session_title: 'string?',
        seconds_since_last_response: 'number?',
        context_tokens: 'number?',
        prompt_cache_likely_expired: 'boolean?',
        estimated_cache_write_usd: 'number?',
      },
      wrongNames: { reason: 'source', trigger: 'source' },
    },
    SessionEnd: {
      since: '1.0.85',
      subscribe: 'always',
      fields: { reason: 'string' },
      wrongNames: { end_reason: 'reason', exit_reason: 'reason' },
    },
    Setup: { since: '2.1.10', subscribe: 'always', fields: { trigger: 'string' } },
    InstructionsLoaded: {
      since: '2.1.69',
      subscribe: 'always',
      fields: {
        file_path: 'string',
        memory_type: 'string',
        load_reason: 'string',
        globs: 'array?',
        trigger_file_path: 'string?',
        parent_file_path: 'string?',
      },
      wrongNames: { reason: 'load_reason' },
    },
    UserPromptSubmit: {
      since: '1.0.54',
      subscribe: 'always',
      fields: { prompt: 'string', source: 'string?', session_title: 'string?', attachments: 'array?' },
      wrongNames: { user_prompt: 'prompt', message: 'prompt' },
    },
    UserPromptExpansion: {
      since: '2.1.219',
      subscribe: 'always',
      fields: {
        expansion_type: 'string',
        command_name: 'string',
        command_args: 'string',
        command_source: 'string?',
        prompt: 'string',
      },
    },
    PreToolUse: { since: '1.0.38', subscribe: 'always', fields: call, wrongNames: wrongToolNames },
    PreSkillShellCommand: {
      since: '2.1.332',
      subscribe: 'always',
      fields: {
        tool_name: 'string',
        tool_input: 'object',
        tool_use_id: 'string',
        command_name: 'string',
        command_source: 'string?',
        invoked_by: 'string',
      },
      wrongNames: wrongToolNames,
    },
    PermissionRequest: {
      since: '2.0.45',
      subscribe: 'always',
      fields: { ...tool, permission_suggestions: 'array?' },
      wrongNames: wrongToolNames,
    },
    PermissionDenied: {
      since: '2.1.89',
      subscribe: 'always',
      fields: { ...call, reason: 'string' },
      wrongNames: wrongToolNames,
    },
    PostToolUse: {
      since: '1.0.38',
      subscribe: 'always',
      fields: { ...call, tool_response: 'any', duration_ms: 'number?' },
      wrongNames: { ...wrongToolNames, tool_output: 'tool_response', tool_result: 'tool_response' },
    },
    PostToolUseFailure: {
      since: '2.1.0',
      subscribe: 'always',
      fields: { ...call, error: 'string', is_interrupt: 'boolean?', duration_ms: 'number?' },
      wrongNames: { ...wrongToolNames, tool_error: 'error', tool_output: 'error', tool_response: 'error' },
    },
    PostToolBatch: {
      since: '2.1.119',
      subscribe: 'always',
      fields: {
        tool_calls: 'array',
        'tool_calls[].tool_name': 'string',
        'tool_calls[].tool_input': 'any',
        'tool_calls[].tool_use_id': 'string',
        'tool_calls[].tool_response': 'any?',
      },
      wrongNames: {
        tool_results: 'tool_calls',
        'tool_calls[].tool_output': 'tool_calls[].tool_response',
        'tool_calls[].tool_result': 'tool_calls[].tool_response',
      },
    },
    Notification: {
      since: '1.0.38',
      subscribe: 'always',
      fields: { message: 'string', title: 'string?', notification_type: 'string' },
      wrongNames: { type: 'notification_type' },
    },
    // Text stays off the screen until the hook has answered.
    MessageDisplay: {
      since: '2.1.152',
      subscribe: 'all-events',
      fields: { turn_id: 'string', message_id: 'string', index: 'number', final: 'boolean', delta: 'string' },
      wrongNames: { message_text: 'delta', text: 'delta' },
    },
    SubagentStart: { since: '2.0.43', subscribe: 'always', fields: subagent, wrongNames: wrongSubagentNames },
    SubagentStop: {
      since: '1.0.41',
      subscribe: 'always',
      fields: { ...stop, ...subagent, agent_transcript_path: 'string' },
      wrongNames: wrongSubagentNames,
    },
    Stop: {
      since: '1.0.38',
      subscribe: 'always',
      fields: stop,
      wrongNames: { last_message: 'last_assistant_message' },
    },
    StopFailure: {
      since: '2.1.78',
      subscribe: 'always',
      fields: { error: 'string', error_details: 'string?', last_assistant_message: 'string?' },
      wrongNames: { error_type: 'error', error_message: 'error_details' },
    },
    Interrupt: {
      since: '2.1.358',
      subscribe: 'always',
      fields: { source: 'string', reason: 'string', via: 'string?' },
    },
    PreCompact: {
      since: '1.0.48',
      subscribe: 'always',
      fields: { trigger: 'string', custom_instructions: 'string|null' },
      wrongNames: { compact_trigger: 'trigger' },
    },
    PostCompact: {
      since: '2.1.76',
      subscribe: 'always',
      fields: { trigger: 'string', compact_summary: 'string' },
      wrongNames: { compact_trigger: 'trigger', summary: 'compact_summary' },
    },
    PreModelSwitch: { since: '2.1.251', subscribe: 'always', fields: modelSwitch },
    PostModelSwitch: { since: '2.1.251', subscribe: 'always', fields: modelSwitch },
    TaskCreated: { since: '2.1.84', subscribe: 'always', fields: task },
    TaskCompleted: { since: '2.1.33', subscribe: 'always', fields: task },
    TeammateIdle: { since: '2.1.33', subscribe: 'always', fields: { teammate_name: 'string', team_name: 'string' } },
    Elicitation: {
      since: '2.1.76',
      subscribe: 'always',
      fields: { ...elicitation, message: 'string', url: 'string?', requested_schema: 'object?' },
    },
    // Its content is what a person typed into a server's form, which no model or transcript gets to see.
    ElicitationResult: {
      since: '2.1.76',
      subscribe: 'all-events',
      fields: { ...elicitation, action: 'string', content: 'object?' },
    },
    ConfigChange: {
      since: '2.1.49',
      subscribe: 'always',
      fields: { source: 'string', file_path: 'string?' },
      wrongNames: { config_source: 'source' },
    },
    CwdChanged: { since: '2.1.83', subscribe: 'always', fields: { old_cwd: 'string', new_cwd: 'string' } },
    DirectoryAdded: { since: '2.1.219', subscribe: 'always', fields: { directory: 'string', source: 'string' } },
    // It fires only for files that some hook watches, and then for every change.
    FileChanged: {
      since: '2.1.83',
      subscribe: 'all-events',
      fields: { file_path: 'string', event: 'string' },
      wrongNames: { change_type: 'event' },
    },
    // A hook on these two replaces what the client would have done.
    WorktreeCreate: { since: '2.1.50', subscribe: 'never', fields: { name: 'string' } },
    WorktreeRemove: { since: '2.1.50', subscribe: 'never', fields: { worktree_path: 'string' } },
  },
} as const satisfies Catalogue;
