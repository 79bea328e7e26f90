// What both clients' transcript readers share.
import { digestOf, type Fact, type MessageFact, type RunFact, type SessionFact } from '../model/fact.ts';
import { asNumber, asText, type Json } from '../model/json.ts';
import { MAX_ID_CHARACTERS } from '../model/limits.ts';

/** A reader's state is saved with every parcel, so each list in it keeps only this many of its newest members. */
const MAX_REMEMBERED = 100;

export function remember<Member>(list: Member[] | undefined, member: Member): Member[] {
  return [...(list ?? []).slice(1 - MAX_REMEMBERED), member];
}

/** Ids become keys in the store, which takes no long one, control character or broken surrogate. */
export function asId(value: Json | undefined): string | undefined {
  const text = asText(value);
  return text && text.length <= MAX_ID_CHARACTERS && !/[\p{Cc}\p{Cs}]/u.test(text) ? text : undefined;
}

const MAX_TOKEN_COUNT = 2 ** 40;

export function asCount(value: Json | undefined): number {
  const count = Math.floor(typeof value === 'string' ? Number(value) : (asNumber(value) ?? 0));
  return count > 0 && count <= MAX_TOKEN_COUNT ? count : 0;
}

type Description = Omit<SessionFact, 'kind' | 'title' | 'backgroundTasks'>;

export interface SharedState {
  described?: Description;
  runId?: string;
  /** How the open run has ended, if it has. */
  outcome?: RunFact['outcome'];
  /** The messages of the open run, as role with digest, and the id of their line. */
  said?: [string, string | null][];
}

/** Nearly every line repeats the folder, branch and version. Only what is new becomes a fact. */
export function changesTo(state: SharedState, description: Description): SessionFact[] {
  let changes: Description | undefined;
  for (const key in description) {
    const field = key as keyof Description;
    const value = description[field];
    if (value !== undefined && value !== state.described?.[field]) changes = { ...changes, [field]: value };
  }
  if (!changes) return [];
  state.described = { ...state.described, ...changes };
  return [{ kind: 'session', ...changes }];
}

/** A line that the client wrote twice keeps its id, and so is no repeat of itself. */
export function messageFact(
  state: SharedState,
  message: Omit<MessageFact, 'kind' | 'digest' | 'repeat'>,
  text: string,
  lineId: string | undefined,
): MessageFact {
  const digest = digestOf(text);
  const key = `${message.role} ${message.agentId ?? ''} ${digest}`;
  const earlier = state.said?.filter(([said]) => said === key) ?? [];
  const position = earlier.findIndex(([, id]) => id === lineId);
  if (position < 0) state.said = remember(state.said, [key, lineId ?? null]);
  return { kind: 'message', ...message, digest, repeat: position < 0 ? earlier.length : position };
}

/** Kept out of the state, which must hold no content. */
export const titled = (title: string | undefined): SessionFact[] => (title ? [{ kind: 'session', title }] : []);

export function enterRun(state: SharedState, runId: string): void {
  if (state.runId !== runId) Object.assign(state, { runId, said: [], outcome: undefined });
}

const REASONS = { completed: 'finished', failed: 'api_error', interrupted: 'interrupted' };

export function turnEnded(state: SharedState, outcome: keyof typeof REASONS, agentId: string | undefined): Fact[] {
  if (agentId) return [{ kind: 'state', agentId, state: 'ended', reason: REASONS[outcome] }];
  // The line that closes a turn follows an error or an interrupt too, and does not undo it.
  if (outcome === 'completed' && state.outcome && state.outcome !== outcome) return [];
  state.outcome = outcome;
  const idle: Fact = { kind: 'state', state: 'idle', reason: REASONS[outcome] };
  return state.runId ? [{ kind: 'run', runId: state.runId, outcome }, idle] : [idle];
}
