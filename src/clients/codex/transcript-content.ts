// What one line of a Codex rollout holds, read without the lines around it.
import type { Phase } from '../../model/fact.ts';
import { asArray, asObject, asText, type JsonObject } from '../../model/json.ts';
import type { Part } from '../../model/part.ts';
import type { Tokens } from '../../model/tokens.ts';
import type { ContentBlock, TranscriptMessage } from '../../model/transcript.ts';
import { asCount } from '../transcript-reading.ts';
import { callIn, textIn } from './transcript-calls.ts';

/** Context that the client sends in the user's name. */
const INJECTED = /^(<(user_instructions|environment_context)>|# AGENTS\.md instructions)/;

/** The thing that a line is about. The earliest rollouts have no envelope, so there it is the line itself. */
export function subjectOf(entry: JsonObject): JsonObject {
  const payload = asObject(entry.payload) ?? entry;
  return (payload.type === 'item_completed' && asObject(payload.item)) || payload;
}

interface Speech {
  role: 'user' | 'assistant';
  text: string;
  phase?: Phase;
}

function speakerOf(entry: JsonObject, subject: JsonObject): Speech['role'] | undefined {
  // Response items repeat these events, mixed with injected context. Only the earliest rollouts have nothing else.
  if (entry.type === 'message')
    return subject.role === 'user' || subject.role === 'assistant' ? subject.role : undefined;
  if (entry.type !== 'event_msg') return;
  if (subject.type === 'UserMessage' || subject.type === 'user_message') return 'user';
  if (subject.type === 'AgentMessage' || subject.type === 'agent_message' || subject.type === 'Plan')
    return 'assistant';
}

export function speechIn(entry: JsonObject): Speech | undefined {
  const subject = subjectOf(entry);
  const role = speakerOf(entry, subject);
  const text = role && textIn(subject.message ?? subject.content ?? subject.text);
  if (!role || !text?.trim() || (role === 'user' && INJECTED.test(text))) return;
  const { phase } = subject;
  return { role, text, phase: phase === 'commentary' || phase === 'final_answer' ? phase : undefined };
}

function partsOf(entry: JsonObject): Part[] {
  const speech = speechIn(entry);
  if (speech) return [{ role: speech.role, content: speech.text }];
  const call = callIn(subjectOf(entry), entry.timestamp);
  const parts: Part[] = [];
  if (call?.input !== undefined) parts.push({ role: 'tool_call', callId: call.callId, content: call.input });
  if (call?.output !== undefined) parts.push({ role: 'tool_result', callId: call.callId, content: call.output });
  return parts;
}

/** Codex counts cached tokens as part of the input. */
export function tokensOf(usage: JsonObject): Tokens {
  const cacheRead = asCount(usage.cached_input_tokens);
  const cacheWrite5m = asCount(usage.cache_write_input_tokens);
  const input = Math.max(0, asCount(usage.input_tokens) - cacheRead - cacheWrite5m);
  return { input, output: asCount(usage.output_tokens), cacheRead, cacheWrite5m, cacheWrite1h: 0 };
}

function blocksOf(entry: JsonObject, subject: JsonObject): ContentBlock[] {
  if (subject.type === 'reasoning') {
    const thinking = textIn(asArray(subject.summary));
    return thinking ? [{ type: 'thinking', thinking }] : [];
  }
  const call = callIn(subject, entry.timestamp);
  if (!call) return [];
  const blocks: ContentBlock[] = [];
  if (call.name) blocks.push({ type: 'tool_use', id: call.callId, name: call.name, input: call.input ?? {} });
  const isError = call.outcome !== undefined && call.outcome !== 'succeeded' && call.outcome !== 'finished';
  if (call.output !== undefined)
    blocks.push({ type: 'tool_result', toolUseId: call.callId, content: call.output, isError });
  return blocks;
}

/** Roles follow Claude Code's use: the assistant makes a call, and the user's side returns its result. */
function messageOf(entry: JsonObject): TranscriptMessage {
  const subject = subjectOf(entry);
  const speech = speechIn(entry);
  const blocks: ContentBlock[] = speech ? [{ type: 'text', text: speech.text }] : blocksOf(entry, subject);
  const role = speech?.role ?? (blocks[0] && (blocks[0].type === 'tool_result' ? 'user' : 'assistant'));
  const usage = entry.type === 'token_usage_record' ? asObject(subject.usage) : undefined;
  return {
    type: role ?? asText(entry.type) ?? 'unknown',
    uuid: asText(subject.id),
    role,
    isSidechain: false,
    blocks,
    tokens: usage && tokensOf(usage),
  };
}

export const codexContent = { partsOf, messageOf };
