/**
 * Stops sessions at their limits. Cost is checked when a response is stored, off the hook's path, so it lags by one
 * response. To keep it at one, each call starts a reading of the transcript and the next call waits for that, which
 * with a real model is long over. A hook also waits for a check when its session is new here or a limit has changed.
 */
import { LRUCache } from 'lru-cache';
import type { Payload } from '../clients/catalogues.ts';
import { asText } from '../model/json.ts';
import type { Stored } from '../record/committer.ts';
import { LOCAL_OWNER } from '../store/store.ts';
import { type Budget, budgetOf, dayOf, dollars, isNear, isSpent } from './budget.ts';
import { type Control, controlOver, controlsInForce } from './controls.ts';
import type { GuardParts } from './parts.ts';
import { recordDecision } from './record-decision.ts';
import { Repeats } from './repeats.ts';
import { limitsOf } from './rules/rulebook.ts';
import { spentBy, spentInSession } from './spending.ts';
import type { Watched } from './watchlist.ts';

const COUNTED_EVENTS = new Set<unknown>(['PreToolUse', 'PostToolUse', 'PostToolUseFailure']);

/** Well inside the second after which a hook gives the daemon up. */
const MAX_CATCH_UP_MS = 500;

const MAX_REMEMBERED_WARNINGS = 10_000;

interface Tab {
  /** The cost limits that the session was last checked against, and its transcript's size at its last call. */
  limits?: string;
  size?: number;
  catchingUp?: Promise<unknown>;
}

type Place = Pick<Watched, 'owner' | 'sessionId' | 'project' | 'isLocal'>;

export function createLimiter(parts: GuardParts) {
  const { ledger, rulebook, watchlist, follower, onError } = parts;
  const tabs = new WeakMap<Watched, Tab>();
  const repeats = new WeakMap<Watched, Map<string | undefined, Repeats>>();
  const reported = new LRUCache<string, true>({ max: MAX_REMEMBERED_WARNINGS });
  let checking = Promise.resolve();
  const due = new Set<Watched | number>();

  const limitsFor = (place?: Place) => limitsOf(rulebook.filesFor(place?.isLocal ? place.project : undefined));

  async function sessionBudget(place: Place): Promise<Budget | undefined> {
    const { owner, sessionId } = place;
    const limit = limitsFor(place).session_usd;
    if (limit === undefined) return undefined;
    return budgetOf(
      await spentInSession(parts, owner, sessionId),
      limit,
      ledger.stateOf(owner).spentAtResume[sessionId],
    );
  }

  async function dailyBudget(owner: number): Promise<Budget | undefined> {
    const limit = limitsFor().daily_usd;
    if (limit === undefined) return undefined;
    const { key, start } = dayOf(Date.now());
    return budgetOf(await spentBy(parts, owner, { since: start }), limit, ledger.stateOf(owner).spentAtResume[key]);
  }

  async function stop(owner: number, control: Control, reason: string): Promise<void> {
    const { at, cause: rule, scope } = control;
    const sessionId = 'sessionId' in scope ? scope.sessionId : undefined;
    await ledger.change(owner, { kind: 'restrain', control });
    await recordDecision(parts, owner, {
      id: `${rule} ${sessionId} ${at}`,
      at,
      action: 'stop',
      code: 'limit_reached',
      rule,
      reason,
      sessionId,
    });
  }

  async function enforce(owner: number, budget: Budget | undefined, control: Control, subject: string): Promise<void> {
    if (!budget) return;
    const { cause, scope, at } = control;
    const sessionId = 'sessionId' in scope ? scope.sessionId : undefined;
    const warn = async (about: string, reason: string) => {
      const id = `${cause} ${sessionId ?? dayOf(at).key} ${about}`;
      if (reported.has(`${owner} ${id}`)) return;
      reported.set(`${owner} ${id}`, true);
      await recordDecision(parts, owner, { id, at, action: 'warn', rule: cause, reason, sessionId });
    };
    const spent = `${subject} has cost ${dollars(budget.spentUsd)} of the ${dollars(budget.ceilingUsd)} that ${cause} allows.`;
    for (const model of budget.unpricedModels)
      await warn(
        model,
        `${cause} cannot count the model ${model}, which has no known price. Give it one under [prices] in config.toml.`,
      );
    const isStopped = controlsInForce(ledger.stateOf(owner), at).some(
      (other) =>
        other.cause === cause &&
        (other.scope.kind === 'all' || ('sessionId' in other.scope && other.scope.sessionId === sessionId)),
    );
    if (isSpent(budget)) await (isStopped || stop(owner, control, spent));
    else if (isNear(budget)) await warn(String(budget.ceilingUsd), spent);
  }

  const stopOf = ({ sessionId, project }: Watched, cause: Control['cause']): Control => ({
    kind: 'stop',
    scope: { kind: 'session', sessionId, project },
    cause,
    at: Date.now(),
  });

  async function checkNow(subject: Watched | number): Promise<void> {
    due.delete(subject);
    if (typeof subject !== 'number')
      return enforce(subject.owner, await sessionBudget(subject), stopOf(subject, 'session_usd'), 'This session');
    const at = Date.now();
    const control: Control = { kind: 'stop', scope: { kind: 'all' }, cause: 'daily_usd', at, until: dayOf(at).end };
    return enforce(subject, await dailyBudget(subject), control, "Today's work");
  }

  /** Checks a session, or an owner's day. Checks run one at a time, and those that wait are joined. */
  function check(subject: Watched | number): Promise<void> {
    if (due.size < due.add(subject).size) checking = checking.then(() => checkNow(subject)).catch(onError);
    return checking;
  }

  function track(tab: Tab, work: Promise<unknown>): void {
    const tracked = work.catch(onError).then(() => {
      if (tab.catchingUp === tracked) tab.catchingUp = undefined;
    });
    tab.catchingUp = tracked;
  }

  return {
    sessionBudget,
    dailyBudget,

    async beforeCall(watched: Watched, transcript?: string): Promise<void> {
      const { session_usd, daily_usd } = limitsFor(watched);
      if (session_usd === undefined && daily_usd === undefined) return;
      const tab = tabs.getOrInsertComputed(watched, () => ({}));
      const limits = `${session_usd} ${daily_usd}`;
      if (tab.limits !== limits) track(tab, Promise.all([check(watched), check(watched.owner)]));
      tab.limits = limits;
      if (tab.catchingUp) await Promise.race([tab.catchingUp, Bun.sleep(MAX_CATCH_UP_MS)]);

      const size = watched.isLocal && transcript ? Bun.file(transcript).size : 0;
      if (transcript && size > 0 && size !== tab.size)
        track(
          tab,
          follower.catchUp(transcript).then(() => checking),
        );
      tab.size = size;
    },

    async noticeHook(watched: Watched, payload: Payload): Promise<void> {
      if (payload.hook_event_name === 'UserPromptSubmit') repeats.delete(watched);
      const limit = COUNTED_EVENTS.has(payload.hook_event_name) ? limitsFor(watched).repeated_call : undefined;
      if (limit === undefined) return;
      const agentId = asText(payload.agent_id);
      if (controlOver(ledger.stateOf(watched.owner), { ...watched, agentId }, Date.now())) return;
      const thread = repeats
        .getOrInsertComputed(watched, () => new Map())
        .getOrInsertComputed(agentId, () => new Repeats());
      if (thread.add(watched.client, payload) < limit) return;
      repeats.delete(watched);
      await stop(
        watched.owner,
        stopOf(watched, 'repeated_call'),
        `The same call gave the same result ${limit} times in a row.`,
      );
    },

    follow({ owner, placed }: Stored): void {
      const spenders = new Set(
        placed
          .filter(({ record }) => record.facts.some(({ kind }) => kind === 'response'))
          .map(({ session }) => session.row),
      );
      for (const { id, last_at } of spenders) {
        const watched = watchlist.find(owner, id);
        if (watched) void check(watched);
        // What a member's laptop forwards is under that laptop's limits, not this daemon's.
        if ((watched || owner === LOCAL_OWNER) && last_at >= dayOf(Date.now()).start) void check(owner);
      }
    },
  };
}
export type Limiter = ReturnType<typeof createLimiter>;
