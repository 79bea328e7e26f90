/**
 * A fact is what one archived item says about its session. Sessions, runs, calls, messages and usage are merges of
 * facts, and every merge gives the same result in any order and under any repetition. So a reader states only what its
 * item knows, and leaves the rest out. Times are milliseconds since 1970, and default to the item's own.
 */
import type { Tokens } from './tokens.ts';

/** `agentId` is absent on the main thread. */
interface Placed {
  agentId?: string;
  runId?: string;
}

export interface SessionFact {
  kind: 'session';
  /** The earliest item's value holds. */
  cwd?: string;
  /** The latest item's value holds, for this and all below. */
  gitBranch?: string;
  model?: string;
  title?: string;
  version?: string;
  /** The session that this one was forked from. */
  parentId?: string;
  /** Work that goes on after the turn has ended. */
  backgroundTasks?: number;
}

export type ThreadState = 'working' | 'needs_you' | 'idle' | 'ended';

/** What the main thread or a subagent is doing. The latest item's value holds. */
export interface StateFact {
  kind: 'state';
  agentId?: string;
  state: ThreadState;
  /** A code, never content: `permission`, `question`, `finished`, `interrupted`, `api_error`, `client_gone`, … */
  reason?: string;
}

export interface AgentFact {
  kind: 'agent';
  agentId: string;
  type?: string;
  description?: string;
  parentAgentId?: string;
  /** The call that started it. */
  callId?: string;
}

/** In order of precedence: where items disagree, the later word wins. */
export const RUN_OUTCOMES = ['running', 'completed', 'failed', 'interrupted'] as const;
export type RunOutcome = (typeof RUN_OUTCOMES)[number];

/** One turn of the main thread. With no outcome this is its start. With no id it is the run that was open then. */
export interface RunFact {
  kind: 'run';
  runId?: string;
  outcome?: Exclude<RunOutcome, 'running'>;
  endedAt?: number;
}

/**
 * In order of precedence. `finished`: it ended, and the item does not say how. `refused`: it was answered without
 * having run, as far as the item can tell. `denied`: a hook, a rule or a person said no.
 */
export const CALL_OUTCOMES = [
  'running',
  'finished',
  'refused',
  'succeeded',
  'failed',
  'interrupted',
  'denied',
] as const;
export type CallOutcome = (typeof CALL_OUTCOMES)[number];

export interface FileUse {
  path: string;
  access: 'read' | 'write';
}

export interface CallFact extends Placed {
  kind: 'call';
  callId: string;
  /** The name that the client's hooks use, also when a transcript is the source. */
  name?: string;
  startedAt?: number;
  /** Given when this item reports the end. */
  outcome?: Exclude<CallOutcome, 'running'>;
  /** As the client measured it. */
  durationMs?: number;
  exitCode?: number;
  /** The item has a `tool_call` part for this call. */
  hasInput?: boolean;
  /** The item has a `tool_result` part for this call. A `summary` is used only when nothing has the result itself. */
  output?: 'result' | 'summary';
  /** The name of the archived file that holds the whole output. */
  outputFile?: string;
  files?: FileUse[];
  skill?: string;
  /** The client fires no hook for this call, so its absence is no gap. */
  hookless?: boolean;
  /** The response that asked for it. When that counts for another session, so does the call. */
  responseId?: string;
  /** History that a fork copied from its parent. */
  copied?: boolean;
}

export type Phase = 'commentary' | 'final_answer';

/** A prompt or a reply. The item has a part with this role. */
export interface MessageFact extends Placed {
  kind: 'message';
  role: 'user' | 'assistant';
  /** `digestOf` its text: hook and transcript share no message id, so this is what joins them. */
  digest: string;
  /** How many messages with this role and text came before it in its run. */
  repeat?: number;
  phase?: Phase;
}

/** One model response. Where several items report it, the largest value of each count holds. */
export interface ResponseFact extends Placed {
  kind: 'response';
  /** The same in every file that repeats this response. */
  responseId: string;
  model: string;
  tokens: Tokens;
  /** History that a fork copied: it counts here only when no other session has it. */
  copied?: boolean;
  /** It does not count if a response with this id exists. For replayed totals, which have no ids of their own. */
  echoOf?: string;
}

/** The client's own running total for the session, by model. */
export interface TotalFact {
  kind: 'total';
  byModel: Record<string, Tokens>;
}

export type Fact = SessionFact | StateFact | AgentFact | RunFact | CallFact | MessageFact | ResponseFact | TotalFact;

export const digestOf = (text: string): string => Bun.hash.xxHash64(text.trim()).toString(36);

/** A run id for a client version that sends none. */
export const madeUpRunId = (seed: string): string => `~${seed}`;
export const isMadeUpRunId = (runId: string): boolean => runId.startsWith('~');
