import type { Payload } from '../clients/catalogues.ts';
import { decisionFormats } from '../clients/decisions.ts';
import { log } from '../home/log.ts';
import { statThisTurn } from '../home/stat-this-turn.ts';
import type { SessionRecord } from '../model/item.ts';
import { asText } from '../model/json.ts';
import { pruneStarts, type Start } from '../record/session-files.ts';
import { LOCAL_OWNER } from '../store/store.ts';
import { createActions } from './actions.ts';
import { createApprovalDesk } from './approval-desk.ts';
import { createGatekeeper, type Patience } from './gatekeeper.ts';
import { createHalter } from './halter.ts';
import { openLedger } from './ledger.ts';
import { createLimiter } from './limiter.ts';
import { createLineage } from './lineage.ts';
import { startLookout } from './lookout.ts';
import { startNotifier } from './notifier.ts';
import type { Inquiry, Outcome } from './outcome.ts';
import type { GuardParts } from './parts.ts';
import { recordDecision } from './record-decision.ts';
import { describeMistake, Rulebook } from './rules/rulebook.ts';
import { collectDecisions } from './unlogged-decisions.ts';
import { createWatchlist, type Watched } from './watchlist.ts';

/** The guard as the daemon runs it: connects its pieces to each other and to intake. */
export async function openGuard(base: Omit<GuardParts, 'ledger' | 'rulebook' | 'watchlist'>) {
  const { home, store, intake, onError } = base;
  const ledger = await openLedger(home, store);
  const watchlist = createWatchlist(home, store, base.master);
  const rulebook = new Rulebook(
    home,
    (file) => {
      ledger.change(LOCAL_OWNER, { kind: 'refresh', of: 'rules' }).catch(onError);
      if (!file?.mistakes[0]) return;
      const consequence = file.isUnusable
        ? 'Calls that it might forbid are denied until it is corrected.'
        : 'The last good rules stay in force.';
      const reason = `${describeMistake(file.path, file.mistakes[0])}. ${consequence}`;
      log(home, reason);
      void recordDecision(parts, LOCAL_OWNER, {
        id: `${reason} ${Date.now()}`,
        at: Date.now(),
        action: 'warn',
        reason,
      });
    },
    statThisTurn,
  );
  const parts: GuardParts = { ...base, ledger, rulebook, watchlist };
  const desk = createApprovalDesk(parts);
  const gatekeeper = createGatekeeper(parts, desk);
  const halter = createHalter(parts);
  const limiter = createLimiter(parts);
  const lineage = createLineage(parts);
  const actions = createActions(parts, halter, limiter, lineage);
  let collecting = Promise.resolve();

  for (const follow of [watchlist.follow, desk.follow, limiter.follow, lineage.follow]) intake.stored.subscribe(follow);
  startLookout(parts);
  startNotifier(parts);
  await Promise.try(() => {
    // Reading the rules now keeps a good copy before anyone can spoil the file.
    rulebook.filesFor();
    pruneStarts(home);
  }).catch(onError);

  async function answerFor(watched: Watched, inquiry: Inquiry, patience: Patience): Promise<Outcome> {
    const outcome = await gatekeeper(watched, inquiry, patience);
    if (outcome.denial?.endsTurn && inquiry.question.gate !== 'prompt')
      halter.afterDenial(watched, inquiry.question.agentId);
    return outcome;
  }

  return {
    ...actions,
    ledger,
    rulebook,
    limiter,

    /** Decides on a call that came by another way than a hook. Without `input`, rules on commands and paths match nothing. */
    async answer(
      { owner, project, folder, ...inquiry }: Inquiry & Start & { owner: number },
      { signal }: { signal?: AbortSignal } = {},
    ): Promise<Outcome> {
      const { client, question } = inquiry;
      const isLocal = owner === LOCAL_OWNER && !store.shared;
      const watched = watchlist.watch({ owner, sessionId: question.sessionId, client, isLocal, project, folder });
      await watched.ready;
      await limiter.beforeCall(watched);
      return answerFor(watched, inquiry, { signal: signal && (() => signal) });
    },

    /** Comes before a hook is stored, so that the guard knows its session when it hears of the commit. */
    watch: (owner: number, isLocal: boolean, { sessionId, client, item, hook }: SessionRecord): Watched =>
      watchlist.watch({ owner, isLocal, sessionId, client, project: item.meta?.project, folder: hook?.cwd }),

    /** For every hook. `payload` is as it was sent, since redaction could hide what a rule looks for. */
    async onHook(
      watched: Watched,
      { client, item }: SessionRecord,
      payload: Payload,
      { isAgain, ...patience }: Patience & { isAgain: boolean },
    ) {
      await watched.ready;
      if (!isAgain)
        await Promise.all([desk.noticeHook(watched, payload), limiter.noticeHook(watched, payload)]).catch(onError);
      const format = decisionFormats[client];
      const question = format.questionOf(payload, item.meta ?? {});
      if (!question) return {};
      await limiter.beforeCall(watched, asText(payload.transcript_path)).catch(onError);
      const { answer, isHeld } = await answerFor(watched, { id: item.name, at: item.at, client, question }, patience);
      return { isHeld, output: answer && format.outputOf(question, answer) };
    },

    /** Takes in what hooks and the CLI did while no daemon answered. */
    collect(): Promise<void> {
      const take = () =>
        collectDecisions(home, async (decisions) => {
          for (const decision of decisions) await recordDecision(parts, LOCAL_OWNER, decision);
        });
      collecting = collecting.then(ledger.checkFile).then(take).catch(onError);
      return collecting;
    },
  };
}
export type Guard = Awaited<ReturnType<typeof openGuard>>;
