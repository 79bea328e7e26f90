// What one line of a Claude Code transcript holds, read without the lines around it.
import { asObject, asText, type Json, type JsonObject, objectsIn } from '../../model/json.ts';
import type { Part } from '../../model/part.ts';
import type { Tokens } from '../../model/tokens.ts';
import type { ContentBlock, TranscriptMessage } from '../../model/transcript.ts';
import { asCount, asId } from '../transcript-reading.ts';

export const INTERRUPTION = '[Request interrupted';
export const NOTIFICATION = '<task-notification>';

/** Text that the client writes in the user's name. A command that the client runs itself leads with its name. */
const NOT_A_PROMPT =
  /^(\[Request interrupted|<(task-notification|command-name|local-command-|bash-(input|stdout|stderr)))/;

/** Older clients report a subagent's lines inside `progress` lines of its parent. */
export function unwrapped(entry: JsonObject): JsonObject {
  const data = entry.type === 'progress' ? asObject(entry.data) : undefined;
  const inner = asObject(data?.message);
  return inner ? { ...inner, isSidechain: true, agentId: data?.agentId ?? entry.parentToolUseID } : entry;
}

function textIn(content: Json | undefined): string {
  if (typeof content === 'string') return content;
  return objectsIn(content)
    .flatMap((block) => asText(block.text) ?? asText(block.tool_name) ?? [])
    .join('\n');
}

function blockOf(block: JsonObject): ContentBlock | [] {
  if (block.type === 'text') return { type: 'text', text: asText(block.text) ?? '' };
  if (block.type === 'thinking') return { type: 'thinking', thinking: asText(block.thinking) ?? '' };
  const [id, toolUseId] = [asId(block.id), asId(block.tool_use_id)];
  if (block.type === 'tool_use' && id)
    return { type: 'tool_use', id, name: asId(block.name) ?? 'unknown', input: block.input ?? {} };
  if (block.type === 'tool_result' && toolUseId)
    return { type: 'tool_result', toolUseId, content: textIn(block.content), isError: block.is_error === true };
  return [];
}

function blocksIn(content: Json | undefined): ContentBlock[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : objectsIn(content).flatMap(blockOf);
}

/** Other kinds of line repeat whole messages under `message`, so the type is checked first. */
export function blocksOf(line: JsonObject): ContentBlock[] {
  if (line.type === 'user' || line.type === 'assistant') return blocksIn(asObject(line.message)?.content);
  const attachment = line.type === 'attachment' ? asObject(line.attachment) : undefined;
  const isQueuedPrompt = attachment?.type === 'queued_command' && attachment.commandMode === 'prompt';
  return isQueuedPrompt ? blocksIn(attachment.prompt) : [];
}

export const textOf = (blocks: ContentBlock[]): string =>
  blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');

export function tagIn(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end);
}

/** The prompt as it was typed and as hooks report it, or the model's reply. */
export function spokenText(line: JsonObject, blocks: ContentBlock[]): string | undefined {
  const text = textOf(blocks);
  if (!text.trim()) return;
  if (line.type === 'assistant') return asObject(line.message)?.model === '<synthetic>' ? undefined : text;
  if (line.isMeta || line.isCompactSummary || NOT_A_PROMPT.test(text)) return;
  if (blocks.some((block) => block.type === 'tool_result')) return;
  const command = text.startsWith('<command-message>') ? tagIn(text, 'command-name') : undefined;
  return command ? `${command} ${tagIn(text, 'command-args') ?? ''}`.trim() : text;
}

function partsOf(entry: JsonObject): Part[] {
  const line = unwrapped(entry);
  const blocks = blocksOf(line);
  const text = spokenText(line, blocks);
  const parts: Part[] = text ? [{ role: line.type === 'assistant' ? 'assistant' : 'user', content: text }] : [];
  for (const block of blocks) {
    if (block.type === 'tool_use') parts.push({ role: 'tool_call', callId: block.id, content: block.input });
    if (block.type === 'tool_result')
      parts.push({ role: 'tool_result', callId: block.toolUseId, content: block.content });
  }
  return parts;
}

export function tokensOf(usage: JsonObject): Tokens {
  const split = asObject(usage.cache_creation);
  const cacheWrite1h = asCount(split?.ephemeral_1h_input_tokens);
  const unsplit = asCount(usage.cache_creation_input_tokens) - cacheWrite1h;
  return {
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cacheRead: asCount(usage.cache_read_input_tokens),
    cacheWrite5m: Math.max(unsplit, asCount(split?.ephemeral_5m_input_tokens)),
    cacheWrite1h,
  };
}

function messageOf(entry: JsonObject): TranscriptMessage {
  const line = unwrapped(entry);
  const message = line.type === 'user' || line.type === 'assistant' ? asObject(line.message) : undefined;
  const usage = asObject(message?.usage);
  const notice = asText(line.content) ?? asText(line.summary);
  return {
    type: asText(entry.type) ?? 'unknown',
    uuid: asText(line.uuid),
    parentUuid: asText(line.parentUuid),
    role: asText(message?.role),
    isSidechain: line.isSidechain === true,
    blocks: notice ? blocksIn(notice) : blocksOf(line),
    tokens: usage && tokensOf(usage),
  };
}

export const claudeCodeContent = { partsOf, messageOf };
