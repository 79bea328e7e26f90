// Tool calls in a Codex rollout, under the names and input shapes that its hooks use.
import type { CallFact } from '../../model/fact.ts';
import { asArray, asNumber, asObject, asText, type Json, type JsonObject, objectsIn } from '../../model/json.ts';
import { asId } from '../transcript-reading.ts';

/** What one line says about one call. */
export interface CallReport
  extends Pick<CallFact, 'callId' | 'name' | 'outcome' | 'exitCode' | 'durationMs' | 'hookless'> {
  input?: Json;
  output?: string;
  /** The output as it was worded for the model, which is cut shorter than the command's own. */
  isReply?: boolean;
  /** The reply came while the command was still running. */
  isPending?: boolean;
  /** Paths that a patch changed, where the line does not hold the patch itself. */
  changed?: string[];
}

const SHELL_TOOLS = new Set(['exec_command', 'shell', 'shell_command', 'container.exec']);
const HOOKLESS_TOOLS = new Set(['write_stdin']);
/** Code mode's own tools run a script. The calls are what that script does. */
const SCRIPT_TOOLS = new Set(['exec', 'wait']);
const SCRIPT_REPLY = /^Script (completed|failed|running|terminated)/;
const REPLY_HEADER = /^(?:Command: |Chunk ID: |Exit code: |Wall time: ).*?^Output:\n?/ms;

export const textIn = (content: Json | undefined): string =>
  typeof content === 'string'
    ? content
    : objectsIn(content)
        .flatMap((piece) => asText(piece.text) ?? [])
        .join('\n');

function parsed(text: Json | undefined): JsonObject | undefined {
  try {
    return asObject(typeof text === 'string' ? JSON.parse(text) : text);
  } catch {
    // Models do write arguments that are no JSON.
  }
}

function shellInput(command: Json | undefined): Json {
  const words = typeof command === 'string' ? [command] : asArray(command).flatMap((word) => asText(word) ?? []);
  const isWrapped = words.length === 3 && /^-(l?c|Command)$/.test(words[1] ?? '');
  return { command: words.slice(isWrapped ? 2 : 0).join(' ') };
}

function request(callId: string, payload: JsonObject): CallReport | undefined {
  const tool = asId(payload.name) ?? 'unknown';
  const namespace = asId(payload.namespace)?.replace(/^functions$/, '') ?? '';
  if (!namespace && SCRIPT_TOOLS.has(tool)) return;
  const input = parsed(payload.arguments);
  if (SHELL_TOOLS.has(tool) && input) return { callId, name: 'Bash', input: shellInput(input.cmd ?? input.command) };
  if (tool === 'apply_patch') return { callId, name: tool, input: { command: payload.input ?? input?.input ?? '' } };
  const joint = namespace.startsWith('mcp__') && !namespace.endsWith('__') ? '__' : '';
  const name = SHELL_TOOLS.has(tool) ? 'Bash' : namespace + joint + tool;
  return { callId, name, input: input ?? payload.arguments ?? payload.input ?? {}, hookless: HOOKLESS_TOOLS.has(name) };
}

const outcomeOfExit = (exitCode: number) => (exitCode === 0 ? 'succeeded' : 'failed');

function outcomeOfWording(text: string): CallFact['outcome'] {
  if (/^[\w ]+ blocked by PreToolUse hook|^[^\n]*rejected by user/.test(text)) return 'denied';
  if (/^(Wall time: .*\n)?aborted( by user|$)/.test(text)) return 'interrupted';
  return /^(unable to |unsupported call|failed to |[\w/ ]{1,40} failed: )/.test(text) ? 'failed' : 'finished';
}

function reply(callId: string, payload: JsonObject): CallReport | undefined {
  const text = textIn(payload.output);
  if (SCRIPT_REPLY.test(text)) return;
  const structured = text.startsWith('{"output":') ? parsed(text) : undefined;
  const header = REPLY_HEADER.exec(text);
  const heading = header?.index === 0 ? header[0] : '';
  const stated = /^(?:Process exited with code|Exit code:) (-?\d{1,9})$/m.exec(heading)?.[1];
  const exitCode = stated ? Number(stated) : asNumber(asObject(structured?.metadata)?.exit_code);
  return {
    callId,
    output: structured ? textIn(structured.output) : text.slice(heading.length),
    outcome: exitCode === undefined ? outcomeOfWording(text.slice(0, 500)) : outcomeOfExit(exitCode),
    exitCode,
    isReply: true,
    isPending: /^Process running with session ID/m.test(heading),
  };
}

function ending(callId: string, item: JsonObject, output: string): CallReport {
  const duration = asObject(item.duration);
  const exitCode = asNumber(item.exit_code);
  const hasFailed = item.status === 'failed' || item.success === false || Boolean(exitCode);
  return {
    callId,
    output: output || undefined,
    outcome: item.status === 'declined' ? 'denied' : hasFailed ? 'failed' : 'succeeded',
    exitCode,
    durationMs: duration && Math.round((asNumber(duration.secs) ?? 0) * 1e3 + (asNumber(duration.nanos) ?? 0) / 1e6),
  };
}

/** A finished item of today's rollouts, or the `…_end` event that older ones had in its place. */
function completion(callId: string, item: JsonObject): CallReport | undefined {
  switch (item.type) {
    case 'CommandExecution':
    case 'exec_command_end':
      return {
        ...ending(callId, item, textIn(item.aggregated_output)),
        name: 'Bash',
        input: shellInput(item.command),
        hookless: item.source === 'user_shell',
      };
    case 'FileChange':
    case 'patch_apply_end':
      return {
        ...ending(callId, item, textIn(item.stdout) + textIn(item.stderr)),
        name: 'apply_patch',
        input: { changes: item.changes ?? {} },
        changed: Object.keys(asObject(item.changes) ?? {}),
      };
    case 'McpToolCall':
      return {
        ...ending(callId, item, textIn(asObject(item.result)?.content) || textIn(asObject(item.error)?.message)),
        name: asId(`mcp__${textIn(item.server)}__${textIn(item.tool)}`),
        input: item.arguments ?? {},
      };
  }
}

/** `payload` is a response item, an event, or the item that an event completes. */
export function callIn(payload: JsonObject, timestamp: Json | undefined): CallReport | undefined {
  const callId = asId(payload.call_id) ?? asId(payload.id);
  if (payload.type === 'web_search_call') {
    const input = payload.action ?? {};
    const madeUpId = `search-${Bun.hash(JSON.stringify([timestamp, input])).toString(36)}`;
    const outcome = payload.status === 'failed' ? 'failed' : 'succeeded';
    return { callId: callId ?? madeUpId, name: 'web_search', input, outcome, hookless: true };
  }
  if (!callId) return;
  switch (payload.type) {
    case 'function_call':
    case 'custom_tool_call':
      return request(callId, payload);
    case 'local_shell_call':
      return { callId, name: 'Bash', input: shellInput(asObject(payload.action)?.command) };
    case 'tool_search_call':
      return { callId, name: 'tool_search', input: payload.arguments ?? {}, hookless: true };
    case 'tool_search_output':
      return { callId, outcome: 'succeeded', isReply: true };
    case 'function_call_output':
    case 'custom_tool_call_output':
      return reply(callId, payload);
    default:
      return completion(callId, payload);
  }
}
