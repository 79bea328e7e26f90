import { hostname } from 'node:os';
import type { Payload } from '../clients/catalogues.ts';
import { asText } from '../model/json.ts';
import { MAX_HOLD_SECONDS } from '../model/limits.ts';
import { Problem } from '../model/problem.ts';
import type { Stored } from '../record/committer.ts';
import { captureOf } from '../record/policy.ts';
import { type Approval, type ApprovalStatus, approvalIdOf, statusOf } from './approval.ts';
import type { Ruling } from './decide.ts';
import type { Inquiry } from './outcome.ts';
import type { GuardParts } from './parts.ts';
import { type Call, fingerprintOf } from './read-call.ts';
import type { Watched } from './watchlist.ts';

/** A held hook comes back within this time, also to a daemon that has just started. */
const ABSENCE_MS = 5000;
const LIFE_MS = { terminal: 12 * 3600_000, retry: MAX_HOLD_SECONDS * 1000 };
/** Beyond this many, only calls that really wait are listed. */
const MAX_REQUESTS = 1000;
const CALL_ENDS = new Set<unknown>(['PostToolUse', 'PostToolUseFailure', 'PermissionDenied']);

/** Opens requests for a person's approval, and closes those that need an answer no more. */
export function createApprovalDesk({ home, store, intake, ledger, config, onError }: GuardParts) {
  const holder = Bun.hash(`${hostname()} ${home.root}`).toString(36);
  const absences = new Map<string, Timer>();
  const fingerprint = (client: Approval['client'], call: Call) => store.sealer.fingerprint(fingerprintOf(client, call));
  const ofSession = (owner: number, sessionId: unknown) =>
    [...ledger.approvalsOf(owner).values()].filter((approval) => approval.sessionId === sessionId);
  const promptsOf = (owner: number, sessionId: unknown) =>
    ofSession(owner, sessionId).filter(({ gate, status }) => gate === 'permission' && status === 'pending');

  /** Resolves to false when something else closed it first. */
  const close = (owner: number, id: string, status: Exclude<ApprovalStatus, 'pending'>): Promise<boolean> =>
    ledger.change(owner, { kind: 'close', id, status }).then(
      () => true,
      (error) => {
        if (!(error instanceof Problem)) onError(error);
        return false;
      },
    );

  function expectBack(owner: number, id: string, withinMs = ABSENCE_MS): void {
    clearTimeout(absences.get(`${owner} ${id}`));
    absences.delete(`${owner} ${id}`);
    if (withinMs === Infinity || ledger.approvalsOf(owner).get(id)?.status !== 'pending') return;
    const giveUp = () => {
      absences.delete(`${owner} ${id}`);
      return close(owner, id, 'closed');
    };
    absences.set(`${owner} ${id}`, setTimeout(giveUp, withinMs).unref());
  }

  async function earlierTry(owner: number, sessionId: string, call: number): Promise<Approval | undefined> {
    const earlier = ofSession(owner, sessionId).findLast(
      (approval) => approval.route === 'retry' && approval.fingerprint === call && approval.expiresAt > Date.now(),
    );
    if (earlier?.status === 'approved') return (await close(owner, earlier.id, 'closed')) ? earlier : undefined;
    return earlier?.status === 'pending' ? earlier : undefined;
  }

  for (const owner of ledger.owners()) {
    for (const approval of ledger.approvalsOf(owner).values())
      if (approval.route === 'hold' && approval.holder === holder) expectBack(owner, approval.id);
  }

  return {
    close,
    /** Closes the request unless its hook is back in time. Infinity says that it is here now. */
    expectBack,

    /** The request for this hook, which is opened if there is none. An approved retry is used up by this. */
    async requestFor(
      { owner, project, folder }: Watched,
      inquiry: Inquiry,
      ruling: Ruling & { kind: 'ask' },
      deadline: number,
    ) {
      const { client, question, at } = inquiry;
      const { gate, sessionId, agentId, tool, input, cwd } = question;
      const { route, rule } = ruling;
      const id = approvalIdOf(inquiry.id);
      const known = ledger.approvalsOf(owner).get(id);
      // A call that is still held needs its answer, though its hook was taken for gone. A prompt has had one.
      if (known && (known.status !== 'closed' || gate === 'permission')) return known;
      const call = fingerprint(client, question);
      const earlier = route === 'retry' ? await earlierTry(owner, sessionId, call) : undefined;
      if (earlier || (route !== 'hold' && ledger.approvalsOf(owner).size >= MAX_REQUESTS)) return earlier;

      const redact = intake.redactor();
      const approval: Approval = {
        id,
        client,
        sessionId,
        agentId,
        tool,
        gate,
        route,
        rule,
        holder,
        at,
        input: input === undefined ? undefined : JSON.parse(redact.json(JSON.stringify(input))),
        isPrivate: captureOf(config(), { project, folder }) !== 'content',
        cwd: cwd && redact.text(cwd),
        fingerprint: call,
        isAtTerminal: gate === 'permission' && (route === 'terminal' || question.canPrompt === true),
        expiresAt: route === 'hold' ? deadline : at + LIFE_MS[route],
        status: 'pending',
      };
      await ledger.change(owner, { kind: 'request', approval });
      return ledger.approvalsOf(owner).get(id);
    },

    /** No client reports a yes given at its terminal, but the end of the call shows it. */
    async noticeHook({ owner, client }: Watched, payload: Payload): Promise<void> {
      const isBatchEnd = payload.hook_event_name === 'PostToolBatch';
      if (ledger.approvalsOf(owner).size === 0 || !(isBatchEnd || CALL_ENDS.has(payload.hook_event_name))) return;
      const prompts = promptsOf(owner, payload.session_id).filter(
        ({ agentId }) => agentId === asText(payload.agent_id),
      );
      if (prompts.length === 0) return;
      const ended = fingerprint(client, { tool: asText(payload.tool_name), input: payload.tool_input });
      const answered = isBatchEnd ? prompts : prompts.filter((prompt) => prompt.fingerprint === ended).slice(0, 1);
      for (const { id } of answered) await close(owner, id, 'closed');
    },

    /** A prompt does not outlive its turn. */
    async follow({ owner, placed }: Stored): Promise<void> {
      if (![...ledger.approvalsOf(owner).values()].some((approval) => statusOf(approval, Date.now()) === 'pending'))
        return;
      for (const { sessionId, item, facts } of placed.map(({ record }) => record)) {
        for (const fact of facts) {
          if (fact.kind !== 'state' || fact.state === 'working' || fact.state === 'needs_you') continue;
          const isWholeSession = fact.agentId === undefined && fact.state === 'ended';
          for (const { id, at, agentId } of promptsOf(owner, sessionId))
            if (at < item.at && (isWholeSession || agentId === fact.agentId)) await close(owner, id, 'closed');
        }
      }
    },
  };
}
export type ApprovalDesk = ReturnType<typeof createApprovalDesk>;
