import { decisionFormats } from '../clients/decisions.ts';
import type { SessionClient } from '../model/client.ts';
import type { Fact } from '../model/fact.ts';
import { captureOf, hasCaptureRules } from '../record/policy.ts';
import { noteRecord } from '../record/records.ts';
import type { Decision } from './outcome.ts';
import type { GuardParts } from './parts.ts';

/** The client sends no hook for a call that was denied, nor for a turn that a denial ended. */
function factsOf({ gate, agentId, runId, callId, tool, isByControl }: Decision, client: SessionClient): Fact[] {
  const facts: Fact[] = callId ? [{ kind: 'call', callId, name: tool, agentId, outcome: 'denied' }] : [];
  const endsTurn = isByControl && (gate === 'prompt' || !decisionFormats[client].halting);
  if (!endsTurn) return gate === 'permission' ? [...facts, { kind: 'state', agentId, state: 'working' }] : facts;
  if (agentId) return [...facts, { kind: 'state', agentId, state: 'ended', reason: 'stopped' }];
  return [
    ...facts,
    { kind: 'state', state: 'idle', reason: 'stopped' },
    { kind: 'run', runId, outcome: 'interrupted' },
  ];
}

export function addNote(
  { intake }: GuardParts,
  owner: number,
  about: { sessionId: string; client: SessionClient },
  name: string,
  at: number,
  facts: Fact[],
): Promise<void> {
  return intake.accept(owner, [noteRecord(about.sessionId, about.client, { name: `guard ${name}`, at }, { facts })]);
}

/** Logs a decision, and tells the record what follows from it. A failure is reported and changes nothing. */
export async function recordDecision(parts: GuardParts, owner: number, decision: Decision): Promise<void> {
  const { id, at, action, sessionId, client } = decision;
  const config = parts.config();
  const start = sessionId && hasCaptureRules(config) ? await parts.watchlist.startOf(owner, sessionId) : {};
  const capture = captureOf(config, start);
  if (capture === 'none') return;
  // A person's words may be part of the reason.
  const reason =
    capture === 'metadata' && decision.code === 'approval_denied' ? 'The call was not approved.' : decision.reason;
  const facts = action === 'deny' && client ? factsOf(decision, client) : [];
  await Promise.all([
    parts.ledger.change(owner, { kind: 'decision', decision: { ...decision, reason } }),
    sessionId && client && facts.length > 0 && addNote(parts, owner, { sessionId, client }, id, at, facts),
  ]).catch(parts.onError);
}
