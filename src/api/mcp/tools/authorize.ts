import type { CallToolResult } from '@modelcontextprotocol/server';
import { threadHintIn } from '../../../clients/mcp-dialects.ts';
import type { SessionClient } from '../../../model/client.ts';
import type { Question } from '../../../model/decision.ts';
import type { Fact } from '../../../model/fact.ts';
import { preciseNow } from '../../../model/hook-event.ts';
import { Problem } from '../../../model/problem.ts';
import { checkedId } from '../../../record/normaliser.ts';
import { noteRecord } from '../../../record/records.ts';
import { logFault } from '../../failure.ts';
import type { ToolCall } from '../connection.ts';
import { type Destination, destinationOf } from '../destination.ts';
import type { Input } from '../parameters.ts';
import { AUTHORIZERS, decisionResult } from '../results.ts';
import { stableName } from '../stable-name.ts';

declare module '../../../store/tables.ts' {
  interface Tables {
    /** `input_key` is keyed, since a short input could be guessed from its plain hash. */
    authorization_requests: { owner: number; session_id: string; request_id: string; input_key: number };
  }
}

type Request = Pick<Input<'tool_authorize'>, 'tool_name' | 'tool_use_id' | 'turn_id' | 'agent_id'>;

async function bindRequest(
  { store, viewer }: ToolCall,
  { session_id, request_id, input_sha256 }: Input<'tool_authorize'>,
) {
  const input_key = store.sealer.fingerprint(input_sha256.toLowerCase());
  const first = await store.transact(({ db }) =>
    db
      .insertInto('authorization_requests')
      .values({ owner: viewer.owner, session_id, request_id: stableName(request_id), input_key })
      // It changes nothing, and makes the earlier row come back.
      .onConflict((conflict) => conflict.columns(['owner', 'session_id', 'request_id']).doUpdateSet({ session_id }))
      .returning('input_key')
      .executeTakeFirstOrThrow(),
  );
  if (first.input_key !== input_key)
    throw new Problem('conflict', 'This request_id was used before with another input_sha256.');
}

/** So that a thread which only asks can be seen and stopped. A failure to record changes no decision. */
async function recordCall(
  { services, viewer }: ToolCall,
  to: Destination,
  { agentId, runId, callId = '', tool }: Question,
  at: number,
) {
  if (to.capture === 'none') return;
  const facts: Fact[] = [
    { kind: 'state', agentId, state: 'working' },
    { kind: 'call', callId, name: tool, agentId, runId, startedAt: at },
  ];
  const record = noteRecord(
    to.sessionId,
    to.client,
    { name: stableName('asked', callId), at, meta: to.meta },
    { facts },
  );
  await services.intake.accept(viewer.owner, [record]).catch((error) => logFault(services.home, error));
}

async function decide(
  call: ToolCall,
  to: Destination,
  format: SessionClient,
  request: Request,
): Promise<CallToolResult> {
  const { services, viewer, signal } = call;
  const { sessionId, client, project } = to;
  const [tool, callId, runId, agentId] = [
    request.tool_name,
    request.tool_use_id,
    request.turn_id,
    request.agent_id,
  ].map((text) => text && services.intake.redactor().text(text));
  const question: Question = { gate: 'call', eventName: 'PreToolUse', sessionId, agentId, runId, callId, tool };
  const at = preciseNow();
  const inquiry = { owner: viewer.owner, id: stableName(sessionId, callId), at, client, project, question };
  const [, { answer, denial, isHeld }] = await Promise.all([
    recordCall(call, to, question, at),
    services.guard.answer(inquiry, { signal }),
  ]);
  if (denial) return decisionResult(format, { kind: 'deny', reason: denial.code });
  if (isHeld) throw new Problem('unavailable', 'The wait for a person was cut short.');
  // Even after an approval: `allow` would skip the client's own permission prompt.
  return decisionResult(format, answer?.kind === 'allow' ? undefined : answer);
}

export async function authorize(call: ToolCall, request: Input<'tool_authorize'>): Promise<CallToolResult> {
  const format = AUTHORIZERS.tool_authorize;
  const to = await destinationOf(call, request.session_id, call.client ?? format);
  if (to.capture !== 'none') await bindRequest(call, request);
  return decide(call, to, format, request);
}

export async function authorizeCodex(call: ToolCall, request: Input<'tool_authorize_codex'>): Promise<CallToolResult> {
  const format = AUTHORIZERS.tool_authorize_codex;
  const threadId = checkedId(threadHintIn(call.meta).threadId, '_meta.threadId');
  const to = await destinationOf(call, request.session_id, call.client ?? format);
  // In a subagent the thread is the child's, and so is the turn.
  return decide(
    call,
    to,
    format,
    threadId === to.sessionId ? request : { ...request, agent_id: threadId, turn_id: undefined },
  );
}
