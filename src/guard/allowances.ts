import type { Session } from '../query/sessions.ts';
import { LOCAL_OWNER } from '../store/store.ts';
import { dayOf, dollars, isSpent } from './budget.ts';
import { controlsInForce, covers, type Scope } from './controls.ts';
import { callerOf } from './halter.ts';
import type { Limiter } from './limiter.ts';
import type { GuardParts } from './parts.ts';

/** The limits that a resume lifts, and how much more each then allows. */
export async function allowances(
  { store, ledger }: GuardParts,
  limiter: Limiter,
  owner: number,
  scope: Scope,
  sessions: Session[],
) {
  const spent: Record<string, number> = {};
  const notes: string[] = [];
  const isLocal = owner === LOCAL_OWNER && !store.shared;
  const stopped = controlsInForce(ledger.stateOf(owner), Date.now()).flatMap(({ cause, scope: held }) =>
    cause === 'session_usd' && held.kind === 'session' && covers(scope, held) ? [held] : [],
  );
  const callers = new Map([...sessions.map(callerOf), ...stopped].map((caller) => [caller.sessionId, caller.project]));
  for (const [sessionId, project] of callers) {
    const budget = await limiter.sessionBudget({ owner, sessionId, project, isLocal });
    if (!budget || !isSpent(budget)) continue;
    spent[sessionId] = budget.spentUsd;
    notes.push(`${sessionId} has cost ${dollars(budget.spentUsd)}, and may spend ${dollars(budget.limitUsd)} more.`);
  }
  const day = await limiter.dailyBudget(owner);
  if (day && isSpent(day)) {
    spent[dayOf(Date.now()).key] = day.spentUsd;
    notes.push(
      `Today's work has cost ${dollars(day.spentUsd)}. All sessions together may spend ${dollars(day.limitUsd)} more today.`,
    );
  }
  return { spent, notes };
}
