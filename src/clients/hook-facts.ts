import { type CallFact, digestOf, type Fact, madeUpRunId, type StateFact, type ThreadState } from '../model/fact.ts';
import { asText } from '../model/json.ts';
import type { Payload } from './catalogues.ts';
import type { FactsByEvent, HookPlace } from './hook-dialect.ts';
import type { Toolbox } from './toolbox.ts';

export const stateFact = ({ agentId }: HookPlace, state: ThreadState, reason?: string): StateFact => ({
  kind: 'state',
  agentId,
  state,
  reason,
});

/** A payload without an id is known by its input, and the store pairs its start and end. */
export const callIdOf = (call: Payload): string =>
  asText(call.tool_use_id) ?? `~${digestOf(JSON.stringify([call.tool_name, call.tool_input]))}`;

export function callFact(tools: Toolbox, call: Payload, hook: HookPlace, more: Partial<CallFact>): CallFact {
  const name = asText(call.tool_name) ?? 'unknown';
  return {
    kind: 'call',
    callId: callIdOf(call),
    name,
    agentId: hook.agentId,
    runId: hook.runId,
    hasInput: call.tool_input !== undefined,
    files: tools.filesOf(name, call.tool_input, hook.cwd),
    skill: tools.skillOf(name, call.tool_input),
    ...more,
  };
}

/** The client wakes itself with such a prompt when background work ends. No person wrote it. */
export function promptOf(payload: Payload): string | undefined {
  const prompt = asText(payload.prompt);
  return prompt?.startsWith('<task-notification>') ? undefined : prompt;
}

function replyFacts(payload: Payload, { agentId, runId }: HookPlace): Fact[] {
  const text = asText(payload.last_assistant_message);
  if (!text) return [];
  return [{ kind: 'message', role: 'assistant', agentId, runId, digest: digestOf(text), phase: 'final_answer' }];
}

export const stopFacts = (payload: Payload, hook: HookPlace): Fact[] => [
  stateFact(hook, 'idle', 'finished'),
  { kind: 'run', runId: hook.runId, outcome: 'completed' },
  ...replyFacts(payload, hook),
];

/** The events that mean the same in both clients. */
export const sharedFacts = {
  // After a compaction the turn goes on.
  SessionStart: (payload, hook) => (payload.source === 'compact' ? [] : [stateFact(hook, 'idle', 'started')]),
  SessionEnd: (_, hook) => [stateFact({ ...hook, agentId: undefined }, 'ended', 'exited')],
  UserPromptSubmit(payload, hook) {
    const { agentId } = hook;
    const runId = agentId ? hook.runId : (hook.runId ?? madeUpRunId(hook.id));
    const prompt = promptOf(payload);
    const facts: Fact[] = [stateFact(hook, 'working')];
    if (!agentId) facts.push({ kind: 'run', runId });
    if (prompt) facts.push({ kind: 'message', role: 'user', agentId, runId, digest: digestOf(prompt) });
    return facts;
  },
  PermissionRequest: (_, hook) => [stateFact(hook, 'needs_you', 'permission')],
  SubagentStart: (_, hook) => (hook.agentId ? [stateFact(hook, 'working')] : []),
  SubagentStop: (payload, hook) =>
    hook.agentId ? [stateFact(hook, 'ended', 'finished'), ...replyFacts(payload, hook)] : [],
  Stop: stopFacts,
  Interrupt: (_, hook) =>
    hook.agentId
      ? [stateFact(hook, 'idle', 'interrupted')]
      : [stateFact(hook, 'idle', 'interrupted'), { kind: 'run', runId: hook.runId, outcome: 'interrupted' }],
} satisfies FactsByEvent;
