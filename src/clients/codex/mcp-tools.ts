import { z } from 'zod';
import { asText } from '../../model/json.ts';
import { Problem } from '../../model/problem.ts';
import {
  authorizationFields,
  id,
  lifecycleFields,
  lifecyclePayload,
  metadataOnly,
  name,
  optional,
} from '../mcp-parameters.ts';
import type { LifecycleReport, McpToolDialect } from '../mcp-tool-dialect.ts';

const EVENTS = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'SubagentStart',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
  'Stop',
  'Interrupt',
];

const event = metadataOnly({
  ...lifecycleFields(EVENTS),
  agent_type: optional(name),
  source: optional(z.enum(['startup', 'resume', 'clear', 'compact', 'fork'])),
  trigger: optional(z.enum(['manual', 'auto'])),
  permission_mode: optional(z.enum(['default', 'acceptEdits', 'plan', 'dontAsk', 'bypassPermissions'])),
});

function reportOf(given: z.infer<typeof event>): LifecycleReport {
  const payload = lifecyclePayload(given);
  const lacksModel = (eventName: string) => payload.hook_event_name === eventName && !payload.model;
  if (lacksModel('SessionStart')) throw new Problem('invalid', 'model is required on SessionStart.');
  return {
    sessionId: given.session_id,
    cwd: given.cwd,
    payload,
    ignoredIfNew: lacksModel('UserPromptSubmit')
      ? 'The thread has not started, and only a prompt with model starts it.'
      : undefined,
  };
}

export const codexMcpTools: McpToolDialect = {
  lifecycle: {
    name: 'codex_hook_event',
    description: 'Records a lifecycle event of Codex. Metadata only.',
    parameters: event.transform(reportOf),
    isExclusive: false,
  },
  authorize: {
    name: 'tool_authorize_codex',
    description: "Asks the guard about a tool call, and answers in Codex's hook format.",
    parameters: z.object({ ...authorizationFields, turn_id: id }),
    isCalledByHook: true,
    needsThreadId: true,
  },
  // A hook's request has the thread too, and only the model's has a call.
  originOf: (meta) => ({ threadId: asText(meta.threadId), ...('callId' in meta && { isFromModel: true }) }),
};
