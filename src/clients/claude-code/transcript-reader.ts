// Turns the lines of one Claude Code stream into facts.
import { type Fact, madeUpRunId, type RunFact } from '../../model/fact.ts';
import { asObject, asText, type JsonObject } from '../../model/json.ts';
import { aboutStream, agentOfStream, MAIN_STREAM, type Reading, type Stream } from '../../model/transcript.ts';
import {
  asId,
  changesTo,
  enterRun,
  messageFact,
  remember,
  type SharedState,
  titled,
  turnEnded,
} from '../transcript-reading.ts';
import { agentEnded, callFacts, notifiedEnd } from './transcript-calls.ts';
import { blocksOf, INTERRUPTION, NOTIFICATION, spokenText, textOf, unwrapped } from './transcript-content.ts';
import {
  assistantResponse,
  modelOf,
  responseIdOf,
  runningTotal,
  sideResponse,
  type UsageState,
} from './transcript-usage.ts';

interface State extends SharedState, UsageState {
  /** The last `promptId`. A command that the client runs itself has one too, and is a run only if the model answers. */
  promptId?: string;
  /** The lines are a fork's copy of its parent's history. */
  isCopying?: boolean;
  /** Where the latest copied line came from. Once the copy is over, that is the parent and no earlier ancestor. */
  originId?: string;
  hasOwnPrompt?: boolean;
  hasOwnTitle?: boolean;
  /** Older clients wrote no stop reason, so a reply is known to be a turn's last only when the next prompt comes. */
  repliedAt?: number;
  agents?: string[];
  /** Version 1 wrote subagents into the main file, with no id. Each is a chain: its first and its latest line. */
  chains?: [string, string][];
}

const FINAL_STOP_REASONS = new Set<unknown>(['end_turn', 'stop_sequence', 'refusal']);

function chainOf(state: State, line: JsonObject): string {
  const uuid = asId(line.uuid) ?? 'sidechain';
  const chain = line.parentUuid && (state.chains?.find(([, tip]) => tip === line.parentUuid) ?? state.chains?.at(-1));
  if (!chain) {
    state.chains = remember(state.chains, [uuid, uuid]);
    return uuid;
  }
  chain[1] = uuid;
  return chain[0];
}

/** Older clients left the parent's id on the lines that a resumed session copied. */
function originOf(state: State, sessionId: string, line: JsonObject): string | undefined {
  const marked = asId(line.requestSessionId) ?? asId(asObject(line.forkedFrom)?.sessionId);
  const origin = marked ?? (state.hasOwnPrompt ? undefined : asId(line.sessionId));
  return origin === sessionId ? undefined : origin;
}

function followLineage(state: State, sessionId: string, line: JsonObject): void {
  const origin = originOf(state, sessionId, line);
  state.originId = origin ?? state.originId;
  if (origin || line.type === 'assistant') state.isCopying = Boolean(origin);
}

function startRun(state: State, runId: string): Fact[] {
  const { runId: lastRunId, repliedAt: endedAt, outcome } = state;
  const ended: Fact[] =
    lastRunId && endedAt && !outcome ? [{ kind: 'run', runId: lastRunId, outcome: 'completed', endedAt }] : [];
  state.repliedAt = undefined;
  enterRun(state, runId);
  if (state.isCopying) return ended;
  state.hasOwnPrompt = true;
  return [...ended, { kind: 'run', runId }, { kind: 'state', state: 'working' }];
}

function prompted(state: State, sessionId: string, line: JsonObject, at: number): Fact[] {
  const [promptId, turnId] = [asId(line.promptId), asId(line.turnPromptId)];
  // A fork gives the prompts that it copies its own `promptId`.
  const isRenamed = !state.hasOwnPrompt && Boolean(promptId && turnId) && promptId !== turnId;
  state.isCopying = isRenamed || Boolean(originOf(state, sessionId, line));
  state.promptId = undefined;
  return startRun(state, (isRenamed ? turnId : promptId) ?? madeUpRunId(asId(line.uuid) ?? String(at)));
}

function endingOf(line: JsonObject, text: string): RunFact['outcome'] {
  if (line.type === 'system')
    return line.subtype === 'turn_duration' || line.subtype === 'stop_hook_summary' ? 'completed' : undefined;
  if (asObject(line.attachment)?.type === 'hook_stopped_continuation') return 'interrupted';
  if (line.type === 'user') return text.startsWith(INTERRUPTION) ? 'interrupted' : undefined;
  if (line.isApiErrorMessage) return 'failed';
  // Every line of a response carries its stop reason, so the end is the one with the text.
  return text && modelOf(line) && FINAL_STOP_REASONS.has(asObject(line.message)?.stop_reason) ? 'completed' : undefined;
}

function conversation(state: State, sessionId: string, line: JsonObject, at: number, agentId?: string): Fact[] {
  const facts: Fact[] = [];
  const blocks = blocksOf(line);
  const [written, text] = [textOf(blocks), spokenText(line, blocks)];
  const isReply = line.type === 'assistant';

  if (agentId) {
    if (text && !isReply && !state.isCopying) facts.push({ kind: 'state', agentId, state: 'working' });
  } else if (line.type === 'user') {
    const isNotification = written.startsWith(NOTIFICATION);
    if (text || isNotification) facts.push(...prompted(state, sessionId, line, at));
    else if (!state.isCopying) state.promptId = asId(line.promptId);
    if (isNotification && !state.isCopying) facts.push(...notifiedEnd(written));
  } else if (isReply) {
    if (state.promptId && state.promptId !== state.runId && modelOf(line))
      facts.push(...startRun(state, state.promptId));
    if (!state.isCopying) facts.push(...(state.chains ?? []).map(([first]) => agentEnded(first)));
    state.chains = undefined;
    state.repliedAt = text && !state.isCopying ? at : undefined;
  }

  const place = { agentId, runId: state.runId, copied: state.isCopying || undefined };
  const ending = endingOf(line, written);
  if (text) {
    const phase = ending
      ? 'final_answer'
      : asObject(line.message)?.stop_reason === 'tool_use'
        ? 'commentary'
        : undefined;
    const message = { role: isReply ? 'assistant' : 'user', agentId, runId: state.runId, phase } as const;
    facts.push(messageFact(state, message, text, asId(line.uuid)));
  }
  facts.push(...callFacts(line, blocks, place, at, isReply ? responseIdOf(line) : undefined));
  const response = isReply ? assistantResponse(line) : undefined;
  if (response) facts.push({ ...response, ...place });
  if (ending && !state.isCopying) facts.push(...turnEnded(state, ending, agentId));
  return facts;
}

function titleOf(state: State, line: JsonObject): string | undefined {
  if (line.type === 'ai-title' && !state.hasOwnTitle) return asText(line.aiTitle);
  if (line.type !== 'custom-title') return;
  state.hasOwnTitle = true;
  return asText(line.customTitle);
}

function description(agentId: string, about: JsonObject): Fact {
  return {
    kind: 'agent',
    agentId,
    type: asText(about.agentType),
    description: asText(about.description),
    parentAgentId: asId(about.parentAgentId),
    callId: asId(about.toolUseId),
  };
}

export function read(stream: Stream, state: State, entry: JsonObject, at: number): Reading {
  const streamAgent = agentOfStream(stream.name);
  if (streamAgent && stream.name === aboutStream(streamAgent)) return { facts: [description(streamAgent, entry)] };
  const facts: Fact[] = state.described?.cwd ? [] : changesTo(state, { cwd: asText(entry.cwd) });
  if (!streamAgent && stream.name !== MAIN_STREAM) return { facts: [...facts, ...sideResponse(state, entry)] };

  const line = unwrapped(entry);
  const agentId = streamAgent ?? (line.isSidechain === true ? (asId(line.agentId) ?? chainOf(state, line)) : undefined);
  if (streamAgent) state.runId = asId(line.promptId) ?? state.runId;
  if (agentId && !state.agents?.includes(agentId) && !state.isCopying) {
    state.agents = remember(state.agents, agentId);
    facts.push({ kind: 'agent', agentId, callId: line === entry ? undefined : asId(entry.parentToolUseID) });
  }
  if (!agentId) {
    const [gitBranch, version] = [asText(line.gitBranch), asId(line.version)];
    const model = line.type === 'assistant' ? modelOf(line) : undefined;
    followLineage(state, stream.sessionId, line);
    facts.push(...changesTo(state, { gitBranch, version, model }), ...titled(titleOf(state, line)));
    if (line.type === 'cost-state') facts.push(runningTotal(line));
  }
  facts.push(...conversation(state, stream.sessionId, line, at, agentId));
  if (!state.isCopying || line.type === 'cost-state') facts.push(...changesTo(state, { parentId: state.originId }));
  return { facts, agentId };
}
