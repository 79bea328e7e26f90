import { basename } from 'node:path';
import type { CallFact } from '../../model/fact.ts';
import { asArray, asNumber, asText, objectsIn } from '../../model/json.ts';
import type { Payload } from '../catalogues.ts';
import type { HookDialect } from '../hook-dialect.ts';
import { callFact, sharedFacts, stateFact, stopFacts } from '../hook-facts.ts';
import { claudeCodeTools as tools } from './tools.ts';

/** These tools wait for the person's answer. */
const QUESTION_TOOLS = new Set(['AskUserQuestion', 'ExitPlanMode']);

function outputFileName(call: Payload): string | undefined {
  const path = tools.outputFileOf(call.tool_response);
  return path && basename(path);
}

/** A batch holds what the model saw. Only for a call that never ran is it the one report of the end. */
function outcomeInBatch(call: Payload): CallFact['outcome'] {
  const seen = asText(call.tool_response) ?? '';
  if (seen.startsWith('<tool_use_error>')) return 'failed';
  return /^PreToolUse:\S+ hook (error|blocking error)/.test(seen) ? 'denied' : 'refused';
}

export const claudeCodeHooks: HookDialect = {
  runIdOf: (payload) => asText(payload.prompt_id),
  // The client names its own pid.
  isClientProcess: () => true,
  facts: {
    ...sharedFacts,
    PreToolUse: (payload, hook) => [
      QUESTION_TOOLS.has(asText(payload.tool_name) ?? '')
        ? stateFact(hook, 'needs_you', 'question')
        : stateFact(hook, 'working'),
      callFact(tools, payload, hook, { startedAt: hook.at }),
    ],
    PostToolUse: (payload, hook) => [
      stateFact(hook, 'working'),
      callFact(tools, payload, hook, {
        outcome: 'succeeded',
        durationMs: asNumber(payload.duration_ms),
        output: payload.tool_response === undefined ? undefined : 'result',
        outputFile: outputFileName(payload),
      }),
    ],
    PostToolUseFailure(payload, hook) {
      const exitCode = /^Exit code (\d{1,3})\b/.exec(asText(payload.error) ?? '')?.[1];
      const call = callFact(tools, payload, hook, {
        outcome: payload.is_interrupt === true ? 'interrupted' : 'failed',
        durationMs: asNumber(payload.duration_ms),
        exitCode: exitCode ? Number(exitCode) : undefined,
        output: payload.error === undefined ? undefined : 'result',
      });
      return [call.outcome === 'failed' ? stateFact(hook, 'working') : stateFact(hook, 'idle', 'interrupted'), call];
    },
    PostToolBatch: (payload, hook) => [
      stateFact(hook, 'working'),
      ...objectsIn(payload.tool_calls)
        .filter((call) => asText(call.tool_use_id))
        .map((call) =>
          callFact(tools, call, hook, {
            outcome: outcomeInBatch(call),
            output: call.tool_response === undefined ? undefined : 'summary',
            outputFile: outputFileName(call),
          }),
        ),
    ],
    PermissionDenied: (payload, hook) => [
      stateFact(hook, 'working'),
      callFact(tools, payload, hook, { outcome: 'denied' }),
    ],
    Notification: (payload, hook) =>
      payload.notification_type === 'idle_prompt' ? [stateFact(hook, 'idle', 'waiting')] : [],
    Elicitation: (_, hook) => [stateFact(hook, 'needs_you', 'question')],
    ElicitationResult: (_, hook) => [stateFact(hook, 'working')],
    // A compaction ends with a SubagentStop too, of no type.
    SubagentStop: (payload, hook) => (payload.agent_type === '' ? [] : sharedFacts.SubagentStop(payload, hook)),
    Stop: (payload, hook) => [
      ...stopFacts(payload, hook),
      {
        kind: 'session',
        backgroundTasks: payload.background_tasks ? asArray(payload.background_tasks).length : undefined,
      },
    ],
    StopFailure: (_, hook) =>
      hook.agentId
        ? [stateFact(hook, 'ended', 'api_error')]
        : [stateFact(hook, 'idle', 'api_error'), { kind: 'run', runId: hook.runId, outcome: 'failed' }],
  },
};
