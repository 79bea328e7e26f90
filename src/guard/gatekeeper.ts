/**
 * Answers hooks in the daemon. A held hook is decided afresh after every change, so it has no state of its own: a stop
 * reaches it like any other call, and it can lose its daemon and carry on with the next.
 */
import { LRUCache } from 'lru-cache';
import type { Config } from '../home/config.ts';
import { LOCAL_OWNER } from '../store/store.ts';
import { approvalIdOf } from './approval.ts';
import type { ApprovalDesk } from './approval-desk.ts';
import { messagesFor } from './controls.ts';
import { decide } from './decide.ts';
import { type Inquiry, type Outcome, outcomeOf } from './outcome.ts';
import type { GuardParts } from './parts.ts';
import { type Policy, policyOf } from './policy.ts';
import { addNote, recordDecision } from './record-decision.ts';
import type { Watched } from './watchlist.ts';

/** Time and edits to files can end a hold too, and neither announces itself. */
const LOOK_AGAIN_MS = 1000;
const MAX_REMEMBERED_STEPS = 5000;

export interface Patience {
  /** After this long, a call that is still held comes back as `isHeld`. By default it waits to the end. */
  waitMs?: number;
  /** Aborts when the asker has gone. */
  signal?: () => AbortSignal;
}

export function createGatekeeper(parts: GuardParts, desk: ApprovalDesk) {
  const { home, env, config, ledger, rulebook, onError } = parts;
  const policies = new WeakMap<Config, Policy>();
  const sleepers = new Set<() => void>();
  const done = new LRUCache<string, true>({ max: MAX_REMEMBERED_STEPS });
  const isFirst = (step: string) => !done.has(step) && done.set(step, true) !== undefined;
  let changes = 0;

  ledger.listen((_, { kind }) => {
    if (kind === 'decision') return;
    changes++;
    for (const wake of sleepers) wake();
  });

  async function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const wake = () => resolve();
    const timer = setTimeout(wake, ms);
    sleepers.add(wake);
    signal?.addEventListener('abort', wake);
    await promise;
    clearTimeout(timer);
    sleepers.delete(wake);
    signal?.removeEventListener('abort', wake);
  }

  async function judge(watched: Watched, inquiry: Inquiry): Promise<Outcome> {
    const { owner, project, isLocal } = watched;
    const { client, question } = inquiry;
    const policy = policies.getOrInsertComputed(config(), (current) => policyOf(home, current, env));
    if (owner === LOCAL_OWNER) void ledger.checkFile();
    const ruleFiles = rulebook.filesFor(isLocal ? project : undefined);
    const now = Date.now();
    const ruling = decide(question, { client, state: ledger.stateOf(owner), project, ruleFiles, policy, now });
    const deadline = inquiry.at + policy.holdMs;
    // When the client asks about a call, its permission request follows, and that is the one to list.
    const isListed = ruling.kind === 'ask' && (ruling.route !== 'terminal' || question.gate === 'permission');
    const approval = isListed ? await desk.requestFor(watched, inquiry, ruling, deadline).catch(onError) : undefined;
    const outcome = outcomeOf(
      inquiry,
      ruling,
      { approval: approval ?? undefined, isOverdue: now >= deadline },
      Math.max(now, inquiry.at + 0.001),
    );

    const request =
      ledger.approvalsOf(owner).size > 0 ? ledger.approvalsOf(owner).get(approvalIdOf(inquiry.id)) : undefined;
    if (request?.route !== 'hold') return outcome;
    if (request.status === 'pending' && !outcome.isHeld)
      await desk.close(owner, request.id, now >= deadline ? 'expired' : 'closed');
    await noteWaiting(watched, inquiry, outcome);
    return outcome;
  }

  /** The client knows nothing of a wait that is ours, so the record is told when it begins and ends. */
  async function noteWaiting(watched: Watched, { id, at, question }: Inquiry, { isHeld, answer, denial }: Outcome) {
    const isNews = isHeld
      ? question.gate === 'call'
      : !denial?.endsTurn && (question.gate === 'call' || answer !== undefined);
    const name = `${id} ${isHeld ? 'waits' : 'goes on'}`;
    if (!isNews || !isFirst(`${watched.owner} ${name}`)) return;
    const state = isHeld ? ({ state: 'needs_you', reason: 'approval' } as const) : ({ state: 'working' } as const);
    const facts = [{ kind: 'state', agentId: question.agentId, ...state } as const];
    await addNote(parts, watched.owner, watched, name, Math.max(Date.now(), at + 0.002), facts).catch(onError);
  }

  async function withMessages({ owner }: Watched, { question }: Inquiry, outcome: Outcome): Promise<Outcome> {
    const { gate, eventName, sessionId, agentId } = question;
    const messages = messagesFor(ledger.stateOf(owner), question, Date.now());
    const canTell = gate === 'prompt' || (eventName === 'PreToolUse' && question.input !== undefined);
    if (messages.length === 0 || outcome.answer || !canTell) return outcome;
    await ledger.change(owner, { kind: 'heard', sessionId, agentId }).catch(onError);
    const words = `The user resumed this session in Hookline, and says: ${messages.map(({ words }) => words).join('\n')}`;
    return { ...outcome, answer: { kind: 'tell', words } };
  }

  return async function answer(
    watched: Watched,
    inquiry: Inquiry,
    { waitMs = Infinity, signal }: Patience,
  ): Promise<Outcome> {
    const { owner } = watched;
    const until = Date.now() + waitMs;
    for (;;) {
      const seen = changes;
      const outcome = await judge(watched, inquiry);
      const news = outcome.decisions.filter(({ id }) => !outcome.isHeld || isFirst(`${owner} ${id}`));
      if (news.length > 0) await Promise.all(news.map((decision) => recordDecision(parts, owner, decision)));
      if (!outcome.isHeld) return withMessages(watched, inquiry, outcome);

      const [id, gone] = [approvalIdOf(inquiry.id), signal?.()];
      if (gone?.aborted || Date.now() >= until) {
        // A hook that polls may only have lost patience with a busy daemon. Any other asker is gone for good.
        desk.expectBack(owner, id, waitMs === Infinity ? 0 : undefined);
        return outcome;
      }
      desk.expectBack(owner, id, Infinity);
      if (seen === changes) await sleep(Math.min(LOOK_AGAIN_MS, until - Date.now()), gone);
    }
  };
}
