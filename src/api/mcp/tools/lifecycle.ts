import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Payload } from '../../../clients/catalogues.ts';
import type { SessionClient } from '../../../model/client.ts';
import { newEventId, preciseNow } from '../../../model/hook-event.ts';
import { MCP_ITEM_PREFIX } from '../../../model/mcp-dialect.ts';
import { Problem } from '../../../model/problem.ts';
import { sessionsById } from '../../../query/sessions.ts';
import { notYourThread } from '../../access/session-claims.ts';
import type { ToolCall } from '../connection.ts';
import { type Destination, destinationOf } from '../destination.ts';
import type { Input } from '../parameters.ts';
import { hookResult } from '../results.ts';
import { stableName } from '../stable-name.ts';

type Event = Input<'codex_hook_event'> | Input<'claude_hook_event'>;

const OUTSIDE_A_TURN = new Set(['UserPromptSubmit', 'SessionStart', 'SessionEnd']);
const ONCE_PER_CALL = new Set<unknown>(['PreToolUse', 'PostToolUse', 'PostToolUseFailure']);

function nameOf({ event_name, hook_event_name }: Event): string {
  const name = event_name ?? hook_event_name;
  if (!name) throw new Problem('invalid', 'event_name is required.');
  if (name !== (hook_event_name ?? name)) throw new Problem('invalid', 'event_name and hook_event_name must agree.');
  return name;
}

function payloadOf(event: Event): Payload {
  const { event_name: _name, cwd: _cwd, transcript_path: _path, ...kept } = event;
  return { ...kept, hook_event_name: nameOf(event) };
}

async function record(
  call: ToolCall,
  to: Destination,
  client: SessionClient,
  payload: Payload,
): Promise<CallToolResult> {
  if (to.capture === 'none') return hookResult({ status: 'ignored', reason: 'Its project is excluded.' });
  const { intake } = call.services;
  const { hook_event_name, tool_use_id } = payload;
  const at = preciseNow();
  // Only these have a name by which a retry can be told from a repeat.
  const id =
    tool_use_id && ONCE_PER_CALL.has(hook_event_name)
      ? stableName(to.sessionId, hook_event_name, tool_use_id)
      : MCP_ITEM_PREFIX + newEventId(at);
  const records = intake.normalise({ id, at, client, origin: {}, text: JSON.stringify(payload) }, payload, false);
  for (const { item } of records) item.meta = to.meta;
  await intake.accept(call.viewer.owner, records);
  return hookResult({ status: 'stored' });
}

export async function recordCodexEvent(call: ToolCall, event: Input<'codex_hook_event'>): Promise<CallToolResult> {
  const name = nameOf(event);
  if (name === 'SessionStart' && !event.model) throw new Problem('invalid', 'model is required on SessionStart.');
  const to = await destinationOf(call, event.session_id, call.client ?? 'codex', event.cwd);
  if (name === 'UserPromptSubmit' && !event.model && to.sid === undefined) {
    await call.services.intake.settled();
    const [session] = await sessionsById(call, [to.sessionId]);
    if (!session)
      return hookResult({
        status: 'ignored',
        reason: 'The thread has not started, and only a prompt with model starts it.',
      });
  }
  return record(call, to, call.client === 'bridge' ? 'bridge' : 'codex', payloadOf(event));
}

export async function recordClaudeEvent(
  call: ToolCall,
  { turn_id, ...event }: Input<'claude_hook_event'>,
): Promise<CallToolResult> {
  if (event.session_id !== (call.session ?? event.session_id)) throw notYourThread();
  const name = nameOf(event);
  const to = await destinationOf(call, event.session_id, 'claude-code', event.cwd);
  const prompt_id = event.prompt_id ?? turn_id;
  if (!prompt_id && !OUTSIDE_A_TURN.has(name)) return hookResult({ status: 'ignored', reason: 'It has no prompt_id.' });
  const agent_type = name === 'SubagentStop' ? event.agent_type : event.agent_type || undefined;
  return record(call, to, 'claude-code', { ...payloadOf(event), prompt_id, agent_type });
}
