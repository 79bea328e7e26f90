import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Payload } from '../../../clients/catalogues.ts';
import { factsOfHook, partsOfHook } from '../../../clients/hooks.ts';
import { digestOf, type Fact } from '../../../model/fact.ts';
import { preciseNow } from '../../../model/hook-event.ts';
import type { Item, Note } from '../../../model/item.ts';
import { type Json, printed } from '../../../model/json.ts';
import { LATEST_TIME } from '../../../model/limits.ts';
import { Problem } from '../../../model/problem.ts';
import { structured } from '../../../model/structured.ts';
import { parcelsOf } from '../../../record/committer.ts';
import { hasCaptureRules } from '../../../record/policy.ts';
import { noteRecord } from '../../../record/records.ts';
import type { Transaction } from '../../../store/engine.ts';
import type { ToolCall } from '../connection.ts';
import { currentThread, subagentOf } from '../current-thread.ts';
import { type Destination, destinationOf } from '../destination.ts';
import type { Input } from '../parameters.ts';
import { hookResult, jsonResult, type Outcome } from '../results.ts';
import { stableName } from '../stable-name.ts';
import { countChatEvent } from './chat-rate.ts';

const MAX_CONTENT_BYTES = 128 * 1024;

function checkSize(field: string, content: Json | undefined): void {
  const bytes = Buffer.byteLength(printed(content ?? ''));
  if (bytes <= MAX_CONTENT_BYTES) return;
  throw new Problem(
    'too_large',
    `${field} has ${bytes} bytes, and the limit is 128 KiB. Split it across the event ids of chat_capture.`,
  );
}

function demand(fields: Record<string, unknown>, occasion: string): void {
  const missing = Object.keys(fields).find((name) => fields[name] === undefined);
  if (missing) throw new Problem('invalid', `${missing} is required for ${occasion}.`);
}

const redacted = <Value>({ services }: ToolCall, value: Value): Value =>
  JSON.parse(services.intake.redactor().json(JSON.stringify(value)));

function isStored({ store }: ToolCall, { sid }: Destination, name: string) {
  const items = store.db.selectFrom('named_items').select('seq').where('kind', '=', 'note').where('name', '=', name);
  return sid !== undefined && items.where('session', '=', sid).executeTakeFirst();
}

async function store(call: ToolCall, to: Destination, head: Omit<Item, 'kind' | 'body'>, note: Note): Promise<Outcome> {
  const { intake, config } = call.services;
  const { owner } = call.viewer;
  if (to.capture === 'none') return { status: 'ignored', reason: 'Its project is excluded.' };
  if (to.capture === 'content' && to.project === undefined && hasCaptureRules(config())) {
    throw new Problem(
      'forbidden',
      "The content of some projects must not be kept, and this thread's project is unknown. Name it with the X-Hookline-Project header.",
    );
  }
  // A retry costs nothing of the rate limit.
  if (await isStored(call, to, head.name)) return { status: 'duplicate' };
  const alongside = (tx: Transaction) => countChatEvent(tx, owner);
  const parcels = parcelsOf([noteRecord(to.sessionId, to.client, head, note)]).map((parcel) => ({
    ...parcel,
    alongside,
  }));
  const { placed } = await intake.commit(owner, parcels);
  if (to.capture === 'metadata') return { status: 'ignored', reason: 'Only metadata is kept.' };
  if (placed.length > 0) return { status: 'stored' };
  const isForgotten = !(await isStored(call, await destinationOf(call, to.sessionId, to.client), head.name));
  return isForgotten
    ? { status: 'ignored', reason: 'The thread was forgotten or is excluded.' }
    : { status: 'duplicate' };
}

/** Only what belongs to the event. Claude Code's templates send an object as JSON text. */
function contentOfHook(event: Input<'chat_hook_event'>): Payload {
  const { hook_event_name, turn_id, tool_use_id, tool_name, prompt, last_assistant_message } = event;
  const isOfCall = hook_event_name.endsWith('ToolUse');
  demand(isOfCall ? { tool_use_id } : { turn_id }, hook_event_name);
  const content = {
    UserPromptSubmit: { prompt },
    Stop: { last_assistant_message },
    PreToolUse: { tool_input: event.tool_input },
    PostToolUse: { tool_input: event.tool_input, tool_response: event.tool_response },
  }[hook_event_name];
  for (const [field, value] of Object.entries(content)) checkSize(field, value);
  if (!isOfCall) return content;
  const fields = Object.entries(content).map(([field, value]) => [
    field,
    typeof value === 'string' ? structured(value) : value,
  ]);
  return { tool_name, tool_use_id, ...Object.fromEntries(fields) };
}

export async function captureHook(call: ToolCall, event: Input<'chat_hook_event'>): Promise<CallToolResult> {
  const { hook_event_name, turn_id, agent_id = subagentOf(call, event.session_id) } = event;
  const payload = redacted(call, { hook_event_name, turn_id, prompt_id: turn_id, agent_id, ...contentOfHook(event) });
  await call.services.intake.settled();
  const to = await destinationOf(call, event.session_id, call.client ?? 'bridge');
  // A turn can have several prompts and replies, so their words tell them apart. The fingerprint hides those.
  const identity = event.tool_use_id ?? call.store.sealer.fingerprint(JSON.stringify(payload));
  const head = { name: stableName(hook_event_name, identity), at: preciseNow(), meta: { ...to.meta, fromHook: true } };
  const facts = factsOfHook(to.client, payload, { ...head, kind: 'hook', body: '' });
  return hookResult(await store(call, to, head, { facts, parts: partsOfHook(to.client, payload) }));
}

function noteOf(
  { role, content, phase, tool_name, tool_call_id }: Input<'chat_capture'>,
  at: number,
  agentId?: string,
): Note {
  if (role === 'user' || role === 'assistant') {
    const text = printed(content);
    return {
      facts: [{ kind: 'message', role, agentId, digest: digestOf(text), phase }],
      parts: [{ role, content: text }],
    };
  }
  const callId = tool_call_id ?? '';
  const known: Fact = { kind: 'call', callId, name: tool_name, agentId };
  return role === 'tool_call'
    ? { facts: [{ ...known, hasInput: true, startedAt: at }], parts: [{ role, callId, content }] }
    : {
        facts: [{ ...known, output: 'result', outcome: 'finished' }],
        parts: [{ role, callId, content: printed(content) }],
      };
}

export async function captureChat(call: ToolCall, event: Input<'chat_capture'>): Promise<CallToolResult> {
  const { event_id, role, tool_name, tool_call_id, occurred_at } = event;
  checkSize('content', event.content);
  if (role.startsWith('tool_')) demand({ tool_name, tool_call_id }, role);
  if (event.phase && role !== 'assistant') throw new Problem('invalid', 'phase is for the assistant only.');
  const at = occurred_at ? Date.parse(occurred_at) : preciseNow();
  if (!(at > 0 && at < LATEST_TIME)) throw new Problem('invalid', 'occurred_at must lie between 1970 and 2200.');
  const { sessionId, agentId } = await currentThread(call);
  const to = await destinationOf(call, sessionId, call.client ?? 'bridge');
  const head = { name: stableName(event_id), at, meta: { ...to.meta, isPiece: true } };
  return jsonResult({ event_id, ...(await store(call, to, head, noteOf(redacted(call, event), at, agentId))) });
}
