/** Two things that the guard reports and does not block: a denied call that ran, and two sessions in one file. */
import { LRUCache } from 'lru-cache';
import type { CallFact } from '../model/fact.ts';
import type { SessionRecord } from '../model/item.ts';
import type { Stored } from '../record/committer.ts';
import type { Decision } from './outcome.ts';
import type { GuardParts } from './parts.ts';
import { recordDecision } from './record-decision.ts';
import { sessionIn } from './watchlist.ts';

const MAX_REMEMBERED = 10_000;
/** An edit older than this is finished work, and no conflict. */
export const SHARED_FILE_MS = 30 * 60_000;
/** The rank of a result that only a hook after the call's run can bring (store/merge/calls.ts). */
const RESULT_FROM_HOOK = 4;

export function startLookout(parts: GuardParts) {
  const { store, intake, ledger, watchlist } = parts;
  const denied = new LRUCache<string, Decision>({ max: MAX_REMEMBERED });
  const editors = new LRUCache<string, { sessionId: string; at: number }>({ max: MAX_REMEMBERED });

  const reportRun = (owner: number, denial: Decision) =>
    recordDecision(parts, owner, {
      ...denial,
      id: `${denial.id} ran`,
      at: Date.now(),
      action: 'ran_anyway',
      isByControl: undefined,
      reason: 'Hookline denied this call, and the client ran it all the same. Run `hookline doctor`.',
    });

  function noticeEdits(
    owner: number,
    { sessionId, item }: SessionRecord,
    { callId, name, agentId, files = [] }: CallFact,
  ): void {
    for (const { path } of files.filter(({ access }) => access === 'write')) {
      const other = editors.get(`${owner} ${path}`);
      editors.set(`${owner} ${path}`, { sessionId, at: item.at });
      if (!other || other.sessionId === sessionId || item.at - other.at > SHARED_FILE_MS) continue;
      if (!watchlist.find(owner, other.sessionId)) continue;
      void recordDecision(parts, owner, {
        id: `shared ${[sessionId, other.sessionId].sort()} ${path}`,
        at: item.at,
        action: 'flag',
        rule: 'shared-file',
        reason: `Session ${other.sessionId} is editing ${path} too.`,
        sessionId,
        agentId,
        callId,
        tool: name,
      });
    }
  }

  intake.stored.subscribe(({ owner, placed }: Stored) => {
    for (const { record } of placed) {
      const event = record.hook?.eventName;
      if (event !== 'PostToolUse' && event !== 'PostToolUseFailure') continue;
      const call = record.facts.find((fact) => fact.kind === 'call');
      const denial = call && denied.size > 0 && denied.get(`${owner} ${record.sessionId} ${call.callId}`);
      if (denial) void reportRun(owner, denial);
      if (call && event === 'PostToolUse') noticeEdits(owner, record, call);
    }
  });

  ledger.listen(async (owner, change, source) => {
    if (change.kind !== 'decision' || source !== undefined) return;
    const { action, sessionId, callId } = change.decision;
    if (action !== 'deny' || !sessionId || !callId) return;
    denied.set(`${owner} ${sessionId} ${callId}`, change.decision);
    // A denial that a hook made alone is logged late, and the call's end may be in the store already.
    const sid = (await sessionIn(store, owner, sessionId))?.row.sid ?? -1;
    const call = await store.db
      .selectFrom('calls')
      .select('output_rank')
      .where('session', '=', sid)
      .where('key', '=', store.sealer.fingerprint(callId))
      .executeTakeFirst();
    if (call?.output_rank === RESULT_FROM_HOOK) await reportRun(owner, change.decision);
  });
}
