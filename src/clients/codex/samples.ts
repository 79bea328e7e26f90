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
import { codexCatalogue } from './catalogue.ts';

/** Codex reads with the shell. The samples give it no subagents. */
function callOf(action: SampleAction): { name: string; command: string } {
  if (action.kind !== 'edit')
    return {
      name: 'Bash',
      command: 'path' in action ? `sed -n '1,200p' ${action.path}` : 'command' in action ? action.command : '',
    };
  const hunk = [action.before.replace(/^/gm, '-'), action.after.replace(/^/gm, '+')];
  return {
    name: 'apply_patch',
    command: ['*** Begin Patch', `*** Update File: ${action.path}`, '@@', ...hunk, '*** End Patch'].join('\n'),
  };
}

const event = (payload: JsonObject) => ({ type: 'event_msg', payload });
const item = (payload: JsonObject) => ({ type: 'response_item', payload });

function usage({ input, cached, output }: SampleTokens): JsonObject {
  const tokens = { input_tokens: input + cached, cached_input_tokens: cached, output_tokens: output };
  return { type: 'token_usage_record', payload: { response_id: `resp_${crypto.randomUUID()}`, usage: tokens } };
}

function linesOf({ sessionId, cwd, branch, model, runId }: SampleThread, happening: Happening): JsonObject[] {
  switch (happening.kind) {
    case 'start':
      return [
        {
          type: 'session_meta',
          payload: { id: sessionId, cwd, cli_version: codexCatalogue.checkedAgainst, git: { branch } },
        },
        { type: 'turn_context', payload: { model } },
      ];
    case 'prompt':
      return [
        event({ type: 'task_started', turn_id: runId }),
        event({ type: 'user_message', message: happening.text }),
      ];
    case 'say':
      return [event({ type: 'agent_message', message: happening.text }), usage(happening.tokens)];
    case 'call': {
      const { name, command } = callOf(happening.action);
      const request: JsonObject =
        name === 'Bash'
          ? { type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd: command }) }
          : { type: 'custom_tool_call', name, input: command };
      return [item({ ...request, call_id: happening.id }), usage(happening.tokens)];
    }
    case 'result': {
      const { id, action, denial } = happening;
      const output = denial
        ? `Command blocked by PreToolUse hook: ${denial}`
        : `Exit code: ${Number(fails(action))}\nOutput:\n${outputOf(action)}`;
      return [item({ type: 'function_call_output', call_id: id, output })];
    }
    case 'finish':
      return [event({ type: 'task_complete', turn_id: runId })];
    case 'end':
      return [];
  }
}

function hookOf({ model, runId }: SampleThread, happening: Happening): JsonObject | undefined {
  const settings = { model, permission_mode: 'default' };
  const step = { ...settings, turn_id: runId };
  switch (happening.kind) {
    case 'start':
      return { hook_event_name: 'SessionStart', ...settings, source: 'startup' };
    case 'end':
      return { hook_event_name: 'SessionEnd', reason: 'other' };
    case 'prompt':
      return { hook_event_name: 'UserPromptSubmit', ...step, prompt: happening.text };
    case 'finish':
      return { hook_event_name: 'Stop', ...step, stop_hook_active: false, last_assistant_message: happening.text };
    case 'call':
    case 'result': {
      const { name, command } = callOf(happening.action);
      const call = { ...step, tool_name: name, tool_input: { command }, tool_use_id: happening.id };
      if (happening.kind === 'call') return { hook_event_name: 'PreToolUse', ...call };
      return happening.denial
        ? undefined
        : { hook_event_name: 'PostToolUse', ...call, tool_response: outputOf(happening.action) };
    }
  }
}

export const codexSamples: SampleDialect = {
  models: ['gpt-5.1-codex', 'gpt-5'],
  transcriptOf: ({ sessionId }) => `sessions/samples/rollout-${sessionId}.jsonl`,
  linesOf,
  hookOf,
};
