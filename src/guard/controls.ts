/** Stops and pauses as plain data, and the one function that changes them. */
import { isWithin } from '../home/project.ts';

export const SCOPE_KINDS = ['session', 'agent', 'project', 'all'] as const;

/** A subagent is named within its session. `project` is the session's, so that resuming a project reaches it. */
export type Scope =
  | { kind: 'session'; sessionId: string; project?: string }
  | { kind: 'agent'; sessionId: string; agentId: string; project?: string }
  | { kind: 'project'; project: string }
  | { kind: 'all' };

export const STOP_CAUSES = ['person', 'pause_expired', 'session_usd', 'daily_usd', 'repeated_call'] as const;
export type StopCause = (typeof STOP_CAUSES)[number];

export interface Control {
  kind: 'stop' | 'pause';
  scope: Scope;
  cause: StopCause;
  at: number;
  /** A pause becomes a stop at this time; a stop ends. */
  until?: number;
  /** Parts of its scope that have been resumed since. */
  except?: Scope[];
}

/** What a person said with a resume, on its way to the model. */
export interface Message {
  sessionId: string;
  agentId?: string;
  words: string;
  at: number;
  /** The threads that have had it, by agent id. The main thread's is empty. */
  heardBy: string[];
}

export interface GuardState {
  controls: Control[];
  /** What had been spent when a limit was last lifted, by session id and by `dayKey`. The limit counts from there. */
  spentAtResume: Record<string, number>;
  /** The only content here, so the state file leaves it out. */
  messages?: Message[];
}

export type ControlChange =
  | { kind: 'restrain'; control: Control }
  | { kind: 'resume'; scope: Scope; spent?: Record<string, number>; messages?: Message[] }
  | { kind: 'heard'; sessionId: string; agentId?: string };

/** Who is making a call. */
export interface Caller {
  sessionId?: string;
  agentId?: string;
  project?: string;
}

const MESSAGE_LIFE_MS = 7 * 24 * 3600_000;
/** For this long, a session's message also reaches its subagents, whose calls were held with it. */
const OVERHEARD_FOR_MS = 60_000;

export const NO_RESTRAINTS: GuardState = { controls: [], spentAtResume: {} };

export function covers(scope: Scope, caller: Caller): boolean {
  if (scope.kind === 'all') return true;
  if (scope.kind === 'project') return caller.project !== undefined && isWithin(caller.project, scope.project);
  return scope.sessionId === caller.sessionId && (scope.kind === 'session' || scope.agentId === caller.agentId);
}

const contains = (outer: Scope, inner: Scope): boolean => covers(outer, inner.kind === 'all' ? {} : inner);
const isSame = (one: Scope, other: Scope): boolean =>
  one.kind === other.kind && contains(one, other) && contains(other, one);

const restrains = (control: Control, caller: Caller): boolean =>
  covers(control.scope, caller) && !control.except?.some((scope) => covers(scope, caller));

/** Time alone changes a control, so that no process has to be running when it does. */
function asOf(control: Control, now: number): Control | undefined {
  if (control.until === undefined || now < control.until) return control;
  if (control.kind === 'stop') return undefined;
  return { ...control, kind: 'stop', cause: 'pause_expired', at: control.until, until: undefined };
}

export const controlsInForce = (state: GuardState, now: number): Control[] =>
  state.controls.flatMap((control) => asOf(control, now) ?? []);

/** A stop goes before a pause, and of two pauses the one that ends first. */
export function controlOver(state: GuardState, caller: Caller, now: number): Control | undefined {
  let pause: Control | undefined;
  for (const saved of state.controls) {
    const control = restrains(saved, caller) ? asOf(saved, now) : undefined;
    if (control?.kind === 'stop') return control;
    if (control && (control.until ?? 0) < (pause?.until ?? Number.POSITIVE_INFINITY)) pause = control;
  }
  return pause;
}

function withControl(controls: Control[], added: Control): Control[] {
  const isReplaced = ({ kind, cause, scope }: Control) =>
    isSame(scope, added.scope) && (kind === 'pause' || (added.kind === 'stop' && cause === added.cause));
  return [...controls.filter((control) => !isReplaced(control)), added];
}

/** Controls inside the scope are lifted. A wider one stays, for all but this scope. */
function without(controls: Control[], resumed: Scope): Control[] {
  return controls.flatMap((control) => {
    if (contains(resumed, control.scope)) return [];
    if (resumed.kind === 'all' || !restrains(control, resumed)) return [control];
    return [{ ...control, except: [...(control.except ?? []), resumed] }];
  });
}

export const messagesFor = ({ messages = [] }: GuardState, caller: Caller, now: number): Message[] =>
  messages.filter(
    ({ sessionId, agentId, at, heardBy }) =>
      sessionId === caller.sessionId &&
      !heardBy.includes(caller.agentId ?? '') &&
      (agentId === caller.agentId || (agentId === undefined && now - at < OVERHEARD_FOR_MS)),
  );

export function changedBy(state: GuardState, change: ControlChange, now: number): GuardState {
  const controls = controlsInForce(state, now);
  if (change.kind === 'restrain') return { ...state, controls: withControl(controls, change.control) };
  const messages = (state.messages ?? []).filter(
    ({ at, agentId = '', heardBy }) => now - at < (heardBy.includes(agentId) ? OVERHEARD_FOR_MS : MESSAGE_LIFE_MS),
  );
  if (change.kind === 'heard') {
    const heard = messagesFor(state, change, now);
    const marked = (message: Message) => ({ ...message, heardBy: [...message.heardBy, change.agentId ?? ''] });
    return { ...state, messages: messages.map((message) => (heard.includes(message) ? marked(message) : message)) };
  }
  // An exception from the daily stop would have no bound, so any resume lifts it, and the limit counts afresh.
  const kept = controls.filter(({ cause }) => cause !== 'daily_usd');
  return {
    controls: without(kept, change.scope),
    spentAtResume: { ...state.spentAtResume, ...change.spent },
    messages: [...messages, ...(change.messages ?? [])],
  };
}

/** The command that lifts a control. */
export function resumeCommand({ scope }: Control): string {
  if (scope.kind === 'all') return 'hookline resume --all';
  if (scope.kind === 'project') return `hookline resume --project ${Bun.$.escape(scope.project)}`;
  return `hookline resume ${scope.kind === 'agent' ? `--agent ${scope.agentId}` : scope.sessionId}`;
}
