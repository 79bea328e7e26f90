import type { Json } from './json.ts';

export const REASON_CODES = [
  'runtime_stopped',
  'rule_denied',
  'limit_reached',
  'approval_denied',
  'approval_timeout',
  'authorization_unavailable',
] as const;
export type ReasonCode = (typeof REASON_CODES)[number];

/** What a hook waits for leave to do: run a call, answer the client's permission prompt, or start a turn. */
export type Gate = 'call' | 'permission' | 'prompt';

export interface Question {
  gate: Gate;
  eventName: string;
  sessionId: string;
  agentId?: string;
  runId?: string;
  callId?: string;
  tool?: string;
  /** Absent where a call is reported without its input. */
  input?: Json;
  cwd?: string;
  /** The client puts this before a person at its terminal: on `ask` for a call, and during a hold for a permission. */
  canPrompt?: boolean;
  /** The prompt wants more than a yes or a no, so only the client's own terminal can answer it. */
  needsTerminal?: boolean;
}

/** What Hookline says to a client. Having no objection is no answer at all. */
export type Answer =
  | { kind: 'deny'; reason: string; endsTurn?: boolean }
  | { kind: 'ask'; reason: string }
  | { kind: 'allow' }
  | { kind: 'tell'; words: string };
