import type { SessionClient } from '../model/client.ts';
import type { Answer, Gate, Question, ReasonCode } from '../model/decision.ts';
import type { Approval } from './approval.ts';
import type { Ruling } from './decide.ts';
import { answerOf, askedBy, type Denial, denials } from './reasons.ts';

export const DECISION_ACTIONS = [
  'deny',
  'pause',
  'ask',
  'approve',
  'flag',
  'warn',
  'stop',
  'resume',
  'interrupt',
  'ran_anyway',
] as const;

/** A line of the decision log. Of the call itself it holds only ids: the record has the rest. */
export interface Decision {
  /** A retry repeats it. */
  id: string;
  at: number;
  action: (typeof DECISION_ACTIONS)[number];
  reason: string;
  code?: ReasonCode;
  rule?: string;
  /** The answer came from a stop or a pause, which is thereby enforced. */
  isByControl?: boolean;
  client?: SessionClient;
  gate?: Gate;
  sessionId?: string;
  agentId?: string;
  runId?: string;
  callId?: string;
  tool?: string;
}

/** One hook that waits for the guard. `id` and `at` are its event's. */
export interface Inquiry {
  id: string;
  at: number;
  client: SessionClient;
  question: Question;
}

type Entry = Pick<Decision, 'action' | 'reason' | 'code' | 'rule' | 'isByControl'>;
interface Result {
  answer?: Answer;
  denial?: Denial;
  /** There is no answer yet. */
  isHeld?: boolean;
}
export type Outcome = Result & { decisions: Decision[] };
interface Progress {
  approval?: Pick<Approval, 'id' | 'status' | 'words'>;
  /** The hook has waited as long as it may: past that, the client's own timeout would let the call run. */
  isOverdue: boolean;
}

function denied(denial: Denial, isByControl?: boolean): [Result, Entry] {
  const { code, rule, sentence } = denial;
  return [
    { answer: answerOf(denial), denial },
    { action: 'deny', code, rule, reason: sentence, isByControl },
  ];
}

function asked(
  gate: Gate,
  { route, rule }: Ruling & { kind: 'ask' },
  { approval, isOverdue }: Progress,
): [Result, Entry?] {
  if (approval?.status === 'approved')
    return [{ answer: { kind: 'allow' } }, { action: 'approve', rule, reason: 'The user approved this call.' }];
  if (approval?.status === 'denied') return denied(denials.refused(rule, approval.words));
  const entry: Entry = { action: 'ask', rule, reason: askedBy(rule) };
  // With no answer from here, the client's own prompt decides.
  if (gate === 'permission')
    return route === 'hold' && !isOverdue && approval?.status !== 'closed' ? [{ isHeld: true }, entry] : [{}];
  if (route === 'terminal') return [{ answer: { kind: 'ask', reason: entry.reason } }, entry];
  if (route === 'retry') return denied(denials.untilApproved(rule, approval?.id));
  return isOverdue ? denied(denials.unanswered(rule)) : [{ isHeld: true }, entry];
}

function resultOf(gate: Gate, ruling: Ruling, progress: Progress): [Result, Entry?] {
  if (ruling.kind === 'pass') return [{}];
  if (ruling.kind === 'deny') return denied(ruling.denial, ruling.control !== undefined);
  if (ruling.kind === 'ask') return asked(gate, ruling, progress);
  if (progress.isOverdue) return denied(denials.stop({ ...ruling.control, cause: 'pause_expired' }, gate), true);
  return [{ isHeld: true }, { action: 'pause', reason: 'The call waits until the user resumes.', isByControl: true }];
}

/** What a ruling comes to at this point of a hook's wait: the answer, and the lines for the log. */
export function outcomeOf({ id, client, question }: Inquiry, ruling: Ruling, progress: Progress, now: number): Outcome {
  const { gate, sessionId, agentId, runId, callId, tool } = question;
  const [result, entry] = resultOf(gate, ruling, progress);
  const flags = (ruling.flags ?? []).map(
    (rule): Entry => ({ action: 'flag', rule, reason: 'The rule only records this call.' }),
  );
  const decisions = (entry ? [...flags, entry] : flags).map((line, index) => ({
    ...line,
    id: `${id} ${line.action} ${index}`,
    at: now,
    client,
    gate,
    sessionId,
    agentId,
    runId,
    callId,
    tool,
  }));
  return { ...result, decisions };
}
