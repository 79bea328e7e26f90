import type { CallToolResult } from '@modelcontextprotocol/server';
import { hookDialects } from '../../../clients/hooks.ts';
import type { Authorization } from '../../../clients/mcp-tool-dialect.ts';
import { mcpToolDialects } from '../../../clients/mcp-tool-dialects.ts';
import type { ClientName } from '../../../model/client.ts';
import type { Question } from '../../../model/decision.ts';
import type { Fact } from '../../../model/fact.ts';
import { preciseNow } from '../../../model/hook-event.ts';
import { Problem } from '../../../model/problem.ts';
import { checkedId } from '../../../record/normaliser.ts';
import { noteRecord } from '../../../record/records.ts';
import { logFault } from '../../failure.ts';
import type { ToolCall } from '../connection.ts';
import { subagentOf } from '../current-thread.ts';
import { type Destination, destinationOf } from '../destination.ts';
import { decisionResult } from '../results.ts';
import { stableName } from '../stable-name.ts';

declare module '../../../store/tables.ts' {
  interface Tables {
    /** `input_key` is keyed, since a short input could be guessed from its plain hash. */
    authorization_requests: { owner: number; session_id: string; request_id: string; input_key: number };
  }
}

async function bindRequest({ store, viewer }: ToolCall, { session_id, request_id, input_sha256 }: Authorization) {
  if (!request_id || !input_sha256) return;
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
  // The request has no `cwd`, so it may come from a thread whose lifecycle events are ignored as excluded.
  const mayBeExcluded = to.sid === undefined && !to.project && services.config().privacy.excluded_projects.length > 0;
  if (to.capture === 'none' || mayBeExcluded) return;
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

function questionOf(call: ToolCall, format: ClientName, request: Authorization): Question {
  const { session_id: sessionId, tool_name, tool_use_id, turn_id, agent_id = subagentOf(call, sessionId) } = request;
  const run = hookDialects[format].runIdOf({ turn_id, prompt_id: turn_id, agent_id });
  const [tool, callId, runId, agentId] = [tool_name, tool_use_id, run, agent_id].map(
    (text) => text && call.services.intake.redactor().text(text),
  );
  return { gate: 'call', eventName: 'PreToolUse', sessionId, agentId, runId, callId, tool };
}

/** `format` is the client whose tool was called. */
export async function authorize(call: ToolCall, format: ClientName, request: Authorization): Promise<CallToolResult> {
  const { services, viewer, signal } = call;
  if (mcpToolDialects[format].authorize.needsThreadId) checkedId(call.origin.threadId, '_meta.threadId');
  const to = await destinationOf(call, request.session_id, call.client ?? format);
  if (to.capture !== 'none') await bindRequest(call, request);
  const { sessionId, client, project } = to;
  const question = questionOf(call, format, request);
  const at = preciseNow();
  const inquiry = {
    owner: viewer.owner,
    id: stableName(sessionId, question.callId),
    at,
    client,
    project,
    folder: call.folder,
    question,
  };
  const [, { answer, denial, isHeld }] = await Promise.all([
    recordCall(call, to, question, at),
    services.guard.answer(inquiry, { signal }),
  ]);
  if (denial) return decisionResult(format, { kind: 'deny', reason: denial.code });
  if (isHeld) throw new Problem('unavailable', 'The wait for a person was cut short.');
  // Even after an approval: `allow` would skip the client's own permission prompt.
  return decisionResult(format, answer?.kind === 'allow' ? undefined : answer);
}
