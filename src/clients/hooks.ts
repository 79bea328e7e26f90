import type { SessionClient } from '../model/client.ts';
import type { Fact } from '../model/fact.ts';
import type { HookSummary, Item } from '../model/item.ts';
import { asText, objectsIn } from '../model/json.ts';
import type { Part } from '../model/part.ts';
import type { EventName, Payload } from './catalogues.ts';
import { claudeCodeHooks } from './claude-code/hooks.ts';
import { codexHooks } from './codex/hooks.ts';
import type { HookDialect } from './hook-dialect.ts';
import { callIdOf, promptOf } from './hook-facts.ts';
import { toolboxes } from './toolboxes.ts';

export const hookDialects: Record<SessionClient, HookDialect> = {
  'claude-code': claudeCodeHooks,
  codex: codexHooks,
  bridge: { ...claudeCodeHooks, runIdOf: (payload) => asText(payload.prompt_id) ?? asText(payload.turn_id) },
};

export const summaryOfHook = (payload: Payload): HookSummary => ({
  eventName: asText(payload.hook_event_name) ?? 'Unknown',
  toolName: asText(payload.tool_name),
  callId: asText(payload.tool_use_id),
  cwd: asText(payload.cwd),
});

export function factsOfHook(client: SessionClient, payload: Payload, item: Item): Fact[] {
  const { runIdOf, facts: factsByEvent } = hookDialects[client];
  const [agentId, cwd, type] = [asText(payload.agent_id), asText(payload.cwd), asText(payload.agent_type)];
  const event = (asText(payload.hook_event_name) ?? '') as EventName;
  const place = { id: item.name, at: item.at, agentId, runId: runIdOf(payload), cwd };
  const facts = (Object.hasOwn(factsByEvent, event) && factsByEvent[event]?.(payload, place)) || [];
  facts.push({ kind: 'session', cwd, model: agentId ? undefined : asText(payload.model) });
  if (agentId && type) facts.push({ kind: 'agent', agentId, type });
  return facts;
}

function partsOfCall(client: SessionClient, call: Payload): Part[] {
  const callId = callIdOf(call);
  const result = call.tool_response === undefined ? call.error : call.tool_response;
  const parts: Part[] = [];
  if (call.tool_input !== undefined) parts.push({ role: 'tool_call', callId, content: call.tool_input });
  if (result !== undefined) parts.push({ role: 'tool_result', callId, content: toolboxes[client].resultText(result) });
  return parts;
}

const textPart = (role: Part['role'], content: string | undefined): Part[] => (content ? [{ role, content }] : []);

export function partsOfHook(client: SessionClient, payload: Payload): Part[] {
  switch (payload.hook_event_name as EventName) {
    case 'UserPromptSubmit':
      return textPart('user', promptOf(payload));
    case 'Stop':
    case 'SubagentStop':
      return payload.agent_type === '' ? [] : textPart('assistant', asText(payload.last_assistant_message));
    case 'PreToolUse':
    case 'PostToolUse':
    case 'PostToolUseFailure':
    case 'PermissionDenied':
      return partsOfCall(client, payload);
    case 'PostToolBatch':
      return objectsIn(payload.tool_calls).flatMap((call) => partsOfCall(client, call));
    default:
      return [];
  }
}

/** The paths of the large-output files that a payload points to. */
export const outputFilesOfHook = (client: SessionClient, payload: Payload): Set<string> =>
  new Set(
    [payload, ...objectsIn(payload.tool_calls)].flatMap(
      (call) => toolboxes[client].outputFileOf(call.tool_response) ?? [],
    ),
  );
