// Turns the lines of one Codex rollout into facts.
import { type CallFact, digestOf, type Fact, isMadeUpRunId, madeUpRunId, type RunFact } from '../../model/fact.ts';
import { asNumber, asObject, asText, type JsonObject } from '../../model/json.ts';
import { agentOfStream, type Reading, type Stream } from '../../model/transcript.ts';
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
import { codexTools } from './tools.ts';
import { callIn, textIn } from './transcript-calls.ts';
import { speechIn, subjectOf } from './transcript-content.ts';
import { headerOf, parentThreadOf, spawnOf } from './transcript-files.ts';
import { countedResponse, isTimeOrdered, recordedResponse, type UsageState } from './transcript-usage.ts';

interface State extends SharedState, UsageState {
  cwd?: string;
  /** Lines before this ordinal are the history that a subagent inherited. */
  firstOrdinal?: number;
  /** The lines are a copy of another thread's history. */
  isCopying?: boolean;
  mayCopy?: boolean;
  /** Nothing has been said or done in this turn yet. One that only compacts the history is no run. */
  isTurnEmpty?: boolean;
  /** Finished calls get items of their own, also long after the model had its reply. */
  hasItems?: boolean;
  openCalls?: string[];
}

function opened(stream: Stream, state: State, header: JsonObject, agentId: string | undefined): Fact[] {
  const [forkedFrom, parent] = [asId(header.forked_from_id), parentThreadOf(header)];
  state.originId = forkedFrom ?? parent;
  state.mayCopy = Boolean(forkedFrom);
  state.inheritsTotal = Boolean(header.history_base);
  state.hasItems = header.history_mode === 'paginated';
  state.firstOrdinal = asNumber(header.subagent_history_start_ordinal);
  state.cwd = asText(header.cwd);
  const [gitBranch, version] = [asText(asObject(header.git)?.branch), asId(header.cli_version)];
  if (!agentId) return changesTo(state, { cwd: state.cwd, gitBranch, version, parentId: forkedFrom });
  const type = asText(header.agent_role) ?? asText(asObject(header.source)?.subagent) ?? 'default';
  const description =
    asText(header.agent_path) ?? asText(header.agent_nickname) ?? asText(spawnOf(header)?.agent_nickname);
  const parentAgentId = parent === stream.sessionId ? undefined : parent;
  return [...changesTo(state, { cwd: state.cwd }), { kind: 'agent', agentId, type, description, parentAgentId }];
}

function turnStarted(state: State, turnId: string, agentId: string | undefined, rootTurnId?: string): void {
  const { threadId } = state;
  state.turnId = turnId;
  // A copy has new timestamps, but its turns keep their ids, which are older than the thread.
  const isOlder = isTimeOrdered(turnId) && isTimeOrdered(threadId) && turnId.slice(0, 13) < threadId.slice(0, 13);
  state.isCopying = state.mayCopy && isOlder;
  const runId = agentId ? rootTurnId : turnId;
  if (runId) enterRun(state, runId);
  state.isTurnEmpty = true;
}

/** Leads with the run's start, if these are the first facts of its turn. */
function inTurn(state: State, facts: Fact[], agentId: string | undefined): Fact[] {
  // What a subagent inherits is in its session already, as its parent's.
  if (state.isCopying) return agentId ? [] : facts;
  if (facts.length === 0 || !state.isTurnEmpty) return facts;
  state.isTurnEmpty = false;
  const working: Fact = { kind: 'state', agentId, state: 'working' };
  return agentId ? [working, ...facts] : [{ kind: 'run', runId: state.runId }, working, ...facts];
}

function callFacts(state: State, entry: JsonObject, subject: JsonObject, at: number, agentId?: string): Fact[] {
  const report = callIn(subject, entry.timestamp);
  if (!report) return [];
  const { input, output, isReply, isPending, changed, ...call } = report;
  const isOpen = state.openCalls?.includes(call.callId);
  const fact: CallFact = { kind: 'call', ...call, agentId, copied: state.isCopying || undefined };
  if (output !== undefined) fact.output = isReply ? 'summary' : 'result';
  if (isReply) {
    state.openCalls = state.openCalls?.filter((callId) => callId !== call.callId);
    if (isPending && state.hasItems) fact.outcome = undefined;
    return isOpen ? [fact] : [];
  }
  // The model's own request has the name and input that hooks saw, so an item adds only how it ended.
  if (isOpen) return [{ ...fact, name: undefined, hookless: undefined }];
  const startedAt = asNumber(asObject(entry.payload)?.started_at_ms) ?? at - (call.durationMs ?? 0);
  if (!call.outcome) state.openCalls = remember(state.openCalls, call.callId);
  return [
    {
      ...fact,
      runId: (!agentId && asId(asObject(entry.payload)?.turn_id)) || state.runId,
      startedAt: startedAt > 0 && startedAt < at ? startedAt : at,
      hasInput: true,
      files:
        changed?.map((path) => ({ path, access: 'write' })) ??
        codexTools.filesOf(call.name ?? '', input ?? {}, state.cwd),
    },
  ];
}

function speechFacts(state: State, entry: JsonObject, subject: JsonObject, at: number, agentId?: string): Fact[] {
  const speech = speechIn(entry);
  if (!speech) return [];
  const { text, ...message } = speech;
  const isUnnamedTurn = message.role === 'user' && (!state.turnId || isMadeUpRunId(state.turnId));
  if (isUnnamedTurn) turnStarted(state, madeUpRunId(digestOf(`${state.turnId} ${at} ${text}`)), agentId);
  return [messageFact(state, { ...message, agentId, runId: state.runId }, text, asId(subject.id))];
}

function endingOf(subject: JsonObject): RunFact['outcome'] {
  if (subject.type === 'turn_aborted') return 'interrupted';
  if (subject.type === 'task_complete') return subject.error ? 'failed' : 'completed';
}

function eventFacts(state: State, entry: JsonObject, subject: JsonObject, at: number, agentId?: string): Fact[] {
  const ending = endingOf(subject);
  if (ending) return state.isCopying || state.isTurnEmpty ? [] : turnEnded(state, ending, agentId);
  switch (subject.type ?? entry.type) {
    case 'task_started': {
      const turnId = asId(subject.turn_id);
      if (turnId) turnStarted(state, turnId, agentId, asId(subject.root_turn_id));
      return [];
    }
    case 'turn_context':
      state.model = asId(subject.model) ?? state.model;
      state.cwd = asText(subject.cwd) ?? state.cwd;
      return agentId ? [] : changesTo(state, { model: state.model });
    case 'thread_name_updated':
      return agentId ? [] : titled(asText(subject.thread_name));
    case 'SubAgentActivity': {
      const child = subject.kind === 'started' ? asId(subject.agent_thread_id) : undefined;
      return child ? [{ kind: 'agent', agentId: child, parentAgentId: agentId, callId: asId(subject.id) }] : [];
    }
    case 'token_usage_record':
    case 'token_count': {
      const response = subject.type ? countedResponse(state, subject) : recordedResponse(state, subject);
      const copy = { runId: state.turnId, copied: true };
      return response ? [{ ...response, ...(state.isCopying ? copy : { agentId, runId: state.runId }) }] : [];
    }
    default: {
      const said = speechFacts(state, entry, subject, at, agentId);
      return inTurn(state, said.length > 0 ? said : callFacts(state, entry, subject, at, agentId), agentId);
    }
  }
}

export function read(stream: Stream, state: State, entry: JsonObject, at: number): Reading {
  const agentId = agentOfStream(stream.name);
  const header = headerOf(entry);
  state.threadId ??= agentId ?? stream.sessionId;
  if (header) return { agentId, facts: header.id === state.threadId ? opened(stream, state, header, agentId) : [] };
  if ((asNumber(entry.ordinal) ?? Number.POSITIVE_INFINITY) < (state.firstOrdinal ?? 0)) return { agentId, facts: [] };
  const subject = subjectOf(entry);
  // The earliest rollouts name their folder only in the context that they send to the model.
  if (!state.cwd && entry.type === 'message') state.cwd = /<cwd>([^<]+)<\/cwd>/.exec(textIn(subject.content))?.[1];
  const folder = state.described?.cwd ? [] : changesTo(state, { cwd: state.cwd });
  return { agentId, facts: [...folder, ...eventFacts(state, entry, subject, at, agentId)] };
}
