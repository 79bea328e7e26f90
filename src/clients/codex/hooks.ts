import type { Fact } from '../../model/fact.ts';
import { asObject, asText } from '../../model/json.ts';
import type { Payload } from '../catalogues.ts';
import type { HookDialect, HookPlace } from '../hook-dialect.ts';
import { callFact, sharedFacts, stateFact } from '../hook-facts.ts';
import { codexTools as tools } from './tools.ts';
import { tokensOf } from './transcript-content.ts';

/** A model request names a subagent by its thread alone. */
function placeOfRequest(payload: Payload, hook: HookPlace): HookPlace {
  const thread = asText(payload.thread_id);
  return thread && thread !== payload.session_id ? { ...hook, agentId: thread, runId: undefined } : hook;
}

function responseFacts(payload: Payload, hook: HookPlace): Fact[] {
  const [responseId, model, usage] = [
    asText(payload.response_id),
    asText(payload.model),
    asObject(payload.token_usage),
  ];
  if (!responseId || !model || !usage) return [];
  return [{ kind: 'response', responseId, model, tokens: tokensOf(usage), agentId: hook.agentId, runId: hook.runId }];
}

export const codexHooks: HookDialect = {
  // A subagent's turns are its own, and no runs of the session.
  runIdOf: (payload) => (payload.agent_id ? undefined : asText(payload.turn_id)),
  // A hook can name only its parent, which is a shell when a script stands between them.
  isClientProcess: (name) => name.includes('codex'),
  facts: {
    ...sharedFacts,
    PreToolUse: (payload, hook) => [stateFact(hook, 'working'), callFact(tools, payload, hook, { startedAt: hook.at })],
    PostToolUse: (payload, hook) => [
      stateFact(hook, 'working'),
      callFact(tools, payload, hook, {
        // A shell command is reported whatever its exit code; any other tool only when it worked.
        outcome: payload.tool_name === 'Bash' ? 'finished' : 'succeeded',
        output: payload.tool_response === undefined ? undefined : 'result',
      }),
    ],
    // A manual compaction asks the model outside any turn, and no Stop follows it.
    PreModelRequest: (payload, hook) =>
      payload.kind === 'sampling' ? [stateFact(placeOfRequest(payload, hook), 'working')] : [],
    PostModelRequest(payload, hook) {
      const place = placeOfRequest(payload, hook);
      // No other hook tells of an API error. A retry begins with PreModelRequest, which takes this back.
      return payload.status === 'failed' ? [stateFact(place, 'idle', 'api_error')] : responseFacts(payload, place);
    },
  },
};
