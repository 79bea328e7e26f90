/** What a person does to agents. Each action says what it could not reach. */
import { decisionFormats } from '../clients/decisions.ts';
import { MAX_PAGE_SIZE } from '../model/limits.ts';
import { Problem } from '../model/problem.ts';
import { agentsOf } from '../query/agents.ts';
import { cameOverMcp } from '../query/came-over-mcp.ts';
import { activityOf } from '../query/session-state.ts';
import { listSessions, type Session, sessionsById } from '../query/sessions.ts';
import { allowances } from './allowances.ts';
import { type Approval, statusOf } from './approval.ts';
import { type Control, controlOver, controlsInForce, covers, type Scope } from './controls.ts';
import { callerOf, type Halter } from './halter.ts';
import type { Limiter } from './limiter.ts';
import type { Lineage } from './lineage.ts';
import type { GuardParts } from './parts.ts';
import { recordDecision } from './record-decision.ts';

/** A session without hooks reports no end, so only a transcript that has grown lately shows that it runs. */
const RECENT_MS = 10 * 60_000;
const MAX_WORDS_CHARACTERS = 4000;

export interface ControlResult {
  /** The named session, or the live ones in a wider scope. */
  sessions: Session[];
  notes: string[];
  /** False when the named session sends no hooks, or a kill was refused. */
  reachable: boolean;
}

const titleOf = (scope: Scope): string =>
  scope.kind === 'all'
    ? 'all sessions'
    : scope.kind === 'project'
      ? `the project ${scope.project}`
      : scope.kind === 'agent'
        ? 'this subagent'
        : 'this session';

export function createActions(parts: GuardParts, halter: Halter, limiter: Limiter, lineage: Lineage) {
  const { store, ledger, intake, config, watchlist } = parts;
  const agentIn = (scope: Scope) => (scope.kind === 'agent' ? scope.agentId : undefined);
  const sendsHooks = ({ row }: Session) => row.hook_count > 0 || watchlist.find(row.owner, row.id) !== undefined;

  function redacted(words: string | undefined): string | undefined {
    if (words && words.length > MAX_WORDS_CHARACTERS)
      throw new Problem(
        'too_large',
        `A message may have ${MAX_WORDS_CHARACTERS} characters, and this has ${words.length}.`,
      );
    return words?.trim() ? intake.redactor().text(words.trim()) : undefined;
  }

  async function sessionsIn(owner: number, scope: Scope): Promise<Session[]> {
    const own = { store, viewer: { owner } };
    if ('sessionId' in scope)
      return (await sessionsById(own, [scope.sessionId])).filter((session) => session !== undefined);
    const live = await listSessions(own, { live: true }, { limit: MAX_PAGE_SIZE, offset: 0 });
    return live.filter((session) => covers(scope, callerOf(session)));
  }

  function log(owner: number, scope: Scope, action: 'stop' | 'pause' | 'resume', reason: string): Promise<void> {
    const sessionId = 'sessionId' in scope ? scope.sessionId : undefined;
    return recordDecision(parts, owner, {
      id: crypto.randomUUID(),
      at: Date.now(),
      action,
      reason,
      sessionId,
      agentId: agentIn(scope),
    });
  }

  async function restrain(owner: number, scope: Scope, more: Pick<Control, 'kind' | 'until'>): Promise<ControlResult> {
    const control: Control = { ...more, scope, cause: 'person', at: Date.now() };
    await ledger.change(owner, { kind: 'restrain', control });
    await lineage.passOn(owner, control);
    await log(owner, scope, more.kind, `The user ${more.kind === 'stop' ? 'stopped' : 'paused'} ${titleOf(scope)}.`);
    const sessions = await sessionsIn(owner, scope);
    const mayRun = ({ row }: Session) => 'sessionId' in scope || Date.now() - row.last_at < RECENT_MS;
    const unheard = sessions.filter(({ row }) => !watchlist.find(row.owner, row.id));
    const overMcp: Session[] = [];
    for (const session of unheard) if (await cameOverMcp(store, session.row.sid)) overMcp.push(session);
    const deaf = unheard.filter((session) => !sendsHooks(session) && !overMcp.includes(session) && mayRun(session));
    const notes = deaf.map(
      ({ row }) =>
        `${row.id} sends no hooks, so Hookline cannot hold it. End it in its terminal, and run \`hookline doctor\`.`,
    );
    for (const { row } of overMcp)
      notes.push(`${row.id} reports over MCP, and is held only if it asks before each call. It has not asked lately.`);
    return { sessions, notes, reachable: !('sessionId' in scope && deaf.length > 0) };
  }

  /** What the stop has done to a session beyond its hooks, and what may still be running. */
  async function halt(session: Session): Promise<string[]> {
    const { id, owner, client } = session.row;
    const [agents = []] = await agentsOf({ store, viewer: { owner } }, [session]);
    const { state } = activityOf(session, agents);
    const tasks = state === 'ended' ? 0 : (session.details.backgroundTasks?.[1] ?? 0);
    const notes = tasks > 0 ? [`${id} left ${tasks} background task(s), which no hook can end.`] : [];
    if (state === 'idle' || state === 'ended') return notes;
    const { halting, beyondHooks } = decisionFormats[client];
    const isInterrupted = await halter.interrupt(session);
    if (halting)
      notes.push(
        isInterrupted
          ? `Interrupted the turn of ${id}.`
          : `The turn of ${id} could not be interrupted from here: its calls are denied until it ends.`,
      );
    const isPrompting = [...ledger.approvalsOf(owner).values()].some(
      ({ sessionId, route, status }) => sessionId === id && route === 'terminal' && status === 'pending',
    );
    if (isPrompting && !isInterrupted)
      notes.push(`${id} may be showing a permission prompt, which only its terminal can deny.`);
    return [...notes, beyondHooks];
  }

  return {
    /** Holds once it resolves, also if the daemon is killed then. */
    async stop(owner: number, scope: Scope, { kill = false } = {}): Promise<ControlResult> {
      if (kill && scope.kind === 'agent')
        throw new Problem('invalid', 'A subagent has no process of its own to kill. Name its session.');
      const { sessions, notes, reachable } = await restrain(owner, scope, { kind: 'stop' });
      const running = await Promise.all(sessions.filter(sendsHooks).map(halt));
      const kills = kill ? await Promise.all(sessions.map(halter.kill)) : [];
      const left = running.filter((_, index) => !kills[index]?.isKilled).flat();
      return {
        sessions,
        notes: [...new Set([...notes, ...left, ...kills.map(({ note }) => note)])],
        reachable: reachable && kills.every(({ isKilled }) => isKilled),
      };
    },

    async pause(owner: number, scope: Scope): Promise<ControlResult> {
      const seconds = config().guard.hold_seconds;
      const result = await restrain(owner, scope, { kind: 'pause', until: Date.now() + seconds * 1000 });
      const span = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} minutes`;
      return {
        ...result,
        notes: [...result.notes, `A call that has started runs to its end. After ${span} the pause becomes a stop.`],
      };
    },

    /** Puts a control that was made elsewhere in force. Its maker has logged it. */
    async impose(owner: number, control: Control, source: string): Promise<void> {
      await ledger.change(owner, { kind: 'restrain', control }, source);
      if (control.kind === 'stop')
        for (const session of await sessionsIn(owner, control.scope)) void halter.interrupt(session);
    },

    /** Given a `source`, it was logged there. */
    async resume(owner: number, scope: Scope, message?: string, source?: string): Promise<ControlResult> {
      const [words, agentId, at] = [redacted(message), agentIn(scope), Date.now()];
      const sessions = await sessionsIn(owner, scope);
      const before = controlsInForce(ledger.stateOf(owner), at);
      const hearers = sessions.filter(
        (session) => 'sessionId' in scope || controlOver(ledger.stateOf(owner), callerOf(session), at),
      );
      const messages = words ? hearers.map(({ row }) => ({ sessionId: row.id, agentId, words, at, heardBy: [] })) : [];
      const { spent, notes } = await allowances(parts, limiter, owner, scope, sessions);
      await ledger.change(owner, { kind: 'resume', scope, spent, messages }, source);
      for (const heir of await lineage.descendantsOf(owner, scope))
        await ledger.change(owner, { kind: 'resume', scope: heir }, source);
      if (!source) await log(owner, scope, 'resume', `The user resumed ${titleOf(scope)}.`);

      const lifted = before.filter(
        (control) => !ledger.stateOf(owner).controls.some((kept) => Bun.deepEquals(kept, control)),
      );
      if (lifted.length === 0) notes.push('Nothing there was stopped or paused.');
      if (lifted.some(({ cause }) => cause === 'repeated_call'))
        notes.push('The count of repeated calls starts again at 0.');
      if (lifted.some(({ kind }) => kind === 'stop'))
        notes.push('A turn that the stop ended goes on only with a new prompt.');
      return { sessions, notes, reachable: true };
    },

    /** `name` is a request's id, or a start of it that only one has. */
    async answerRequest(
      owner: number,
      name: string,
      status: 'approved' | 'denied',
      reason?: string,
    ): Promise<Approval> {
      const [request, other] = [...ledger.approvalsOf(owner).values()].filter(
        ({ id }) => name !== '' && id.startsWith(name),
      );
      if (!request) throw new Problem('not_found', 'No request has that id. `hookline approvals` lists them.');
      if (other) throw new Problem('invalid', `That fits several requests, such as ${request.id} and ${other.id}.`);
      await ledger.change(owner, { kind: 'close', id: request.id, status, words: redacted(reason) });
      return { ...request, status };
    },

    /** Oldest first. */
    pendingRequests: (owner: number): Approval[] =>
      [...ledger.approvalsOf(owner).values()]
        .filter((approval) => statusOf(approval, Date.now()) === 'pending')
        .sort((a, b) => a.at - b.at),
  };
}
