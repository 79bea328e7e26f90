import type { JsonObject } from '../../model/json.ts';
import {
  fails,
  type Happening,
  outputOf,
  type SampleAction,
  type SampleDialect,
  type SampleThread,
  type SampleTokens,
} from '../sample-dialect.ts';
import { claudeCodeCatalogue } from './catalogue.ts';

function callOf({ cwd }: SampleThread, action: SampleAction): { name: string; input: JsonObject } {
  switch (action.kind) {
    case 'shell':
      return { name: 'Bash', input: { command: action.command } };
    case 'read':
      return { name: 'Read', input: { file_path: `${cwd}/${action.path}` } };
    case 'edit':
      return {
        name: 'Edit',
        input: { file_path: `${cwd}/${action.path}`, old_string: action.before, new_string: action.after },
      };
    case 'delegate':
      return {
        name: 'Agent',
        input: { description: action.description, prompt: action.description, subagent_type: action.type },
      };
  }
}

function response({ model }: SampleThread, block: JsonObject, { input, cached, output }: SampleTokens): JsonObject {
  const usage = {
    input_tokens: 4,
    cache_creation_input_tokens: input,
    cache_read_input_tokens: cached,
    output_tokens: output,
  };
  return {
    type: 'assistant',
    message: { id: `msg_${crypto.randomUUID()}`, role: 'assistant', model, content: [block], usage },
  };
}

function entryOf(thread: SampleThread, happening: Happening): JsonObject | undefined {
  const said = (content: JsonObject[] | string) => ({
    type: 'user',
    promptId: thread.runId,
    message: { role: 'user', content },
  });
  switch (happening.kind) {
    case 'prompt':
      return said(happening.text);
    case 'say':
      return response(thread, { type: 'text', text: happening.text }, happening.tokens);
    case 'call':
      return response(
        thread,
        { type: 'tool_use', id: happening.id, ...callOf(thread, happening.action) },
        happening.tokens,
      );
    case 'result': {
      const { id, action, denial } = happening;
      const content = denial ? `PreToolUse:${callOf(thread, action).name} hook error: ${denial}` : outputOf(action);
      const result = said([
        { type: 'tool_result', tool_use_id: id, content, is_error: Boolean(denial) || fails(action) },
      ]);
      return denial ? { ...result, toolDenialKind: 'hook' } : result;
    }
    case 'finish':
      return thread.agent ? undefined : { type: 'system', subtype: 'turn_duration' };
  }
}

function eventOf(thread: SampleThread, happening: Happening): JsonObject | undefined {
  switch (happening.kind) {
    case 'start':
      return thread.agent
        ? { hook_event_name: 'SubagentStart' }
        : { hook_event_name: 'SessionStart', source: 'startup' };
    case 'end':
      return { hook_event_name: 'SessionEnd', reason: 'prompt_input_exit' };
    case 'prompt':
      return thread.agent ? undefined : { hook_event_name: 'UserPromptSubmit', prompt: happening.text };
    case 'finish': {
      const { text, background } = happening;
      const tasks = background ? [{ id: 'task-1', type: 'shell', status: 'running', description: background }] : [];
      const ending: JsonObject = thread.agent
        ? { hook_event_name: 'SubagentStop', agent_transcript_path: '' }
        : { hook_event_name: 'Stop' };
      return { ...ending, stop_hook_active: false, last_assistant_message: text, background_tasks: tasks };
    }
    case 'call':
    case 'result': {
      const { action, id } = happening;
      const { name, input } = callOf(thread, action);
      const call = { tool_name: name, tool_input: input, tool_use_id: id };
      if (happening.kind === 'call') return { hook_event_name: 'PreToolUse', ...call };
      if (happening.denial) return undefined;
      return fails(action)
        ? {
            hook_event_name: 'PostToolUseFailure',
            ...call,
            error: `Exit code 1\n${outputOf(action)}`,
            duration_ms: happening.ms,
          }
        : { hook_event_name: 'PostToolUse', ...call, tool_response: outputOf(action), duration_ms: happening.ms };
    }
  }
}

const stemOf = ({ cwd, sessionId, agent }: SampleThread) =>
  `projects/${cwd.replaceAll('/', '-')}/${sessionId}${agent ? `/subagents/agent-${agent.id}` : ''}`;

export const claudeCodeSamples: SampleDialect = {
  models: ['claude-opus-4-5', 'claude-sonnet-4-5'],
  transcriptOf: (thread) => `${stemOf(thread)}.jsonl`,
  companionsOf: ({ agent, ...thread }) =>
    agent
      ? {
          [`${stemOf({ ...thread, agent })}.meta.json`]: JSON.stringify({
            agentType: agent.type,
            description: agent.description,
          }),
        }
      : {},

  linesOf(thread, happening) {
    const { sessionId, cwd, branch, agent } = thread;
    const entry = entryOf(thread, happening);
    const place = {
      sessionId,
      cwd,
      gitBranch: branch,
      isSidechain: Boolean(agent),
      ...(agent && { agentId: agent.id }),
    };
    return entry
      ? [{ ...entry, ...place, uuid: crypto.randomUUID(), version: claudeCodeCatalogue.checkedAgainst }]
      : [];
  },

  hookOf(thread, happening) {
    const { runId, agent } = thread;
    const event = eventOf(thread, happening);
    return (
      event && {
        ...event,
        ...(runId && { prompt_id: runId }),
        ...(agent && { agent_id: agent.id, agent_type: agent.type }),
      }
    );
  },
};
