import { z } from 'zod';
import { asText } from '../../model/json.ts';
import { catalogues } from '../catalogues.ts';
import {
  authorizationFields,
  id,
  lifecycleFields,
  lifecyclePayload,
  metadataOnly,
  name,
  optional,
  whole,
} from '../mcp-parameters.ts';
import type { LifecycleReport, McpToolDialect } from '../mcp-tool-dialect.ts';

const OUTSIDE_A_TURN = new Set(['UserPromptSubmit', 'SessionStart', 'SessionEnd']);

const word = optional(z.string().regex(/^\w{1,40}$/, 'must be one word'));
const event = metadataOnly({
  ...lifecycleFields(Object.keys(catalogues['claude-code'].events)),
  prompt_id: optional(id).describe('The turn. turn_id means the same.'),
  agent_type: name.nullish(),
  source: word,
  trigger: word,
  permission_mode: word,
  duration_ms: whole(0),
});

function reportOf(given: z.infer<typeof event>): LifecycleReport {
  const { turn_id, prompt_id = turn_id, agent_type, ...payload } = lifecyclePayload(given);
  // An empty type marks the SubagentStop that ends a compaction. Elsewhere it stands for a missing field.
  const type = payload.hook_event_name === 'SubagentStop' ? agent_type : agent_type || undefined;
  return {
    sessionId: given.session_id,
    cwd: given.cwd,
    payload: { ...payload, prompt_id, agent_type: type ?? undefined },
    ignored: prompt_id || OUTSIDE_A_TURN.has(payload.hook_event_name) ? undefined : 'It has no prompt_id.',
  };
}

export const claudeCodeMcpTools: McpToolDialect = {
  lifecycle: {
    name: 'claude_hook_event',
    description: 'Records a lifecycle event of Claude Code. Metadata only.',
    parameters: event.transform(reportOf),
    isExclusive: true,
  },
  authorize: {
    name: 'tool_authorize',
    description: "Asks the guard about a tool call, and answers in Claude Code's hook format.",
    parameters: z.object({
      ...authorizationFields,
      request_id: id,
      input_sha256: z.string().regex(/^[\da-fA-F]{64}$/, 'must be a SHA-256 in hex'),
      turn_id: optional(id),
      agent_id: optional(id),
    }),
    // No template can compute the hash, so the caller is a program, which can act on an error.
    isCalledByHook: false,
    needsThreadId: false,
  },
  originOf(meta) {
    const callId = asText(meta['claudecode/toolUseId']);
    return callId ? { callId, isFromModel: true } : {};
  },
};
