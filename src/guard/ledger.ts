/**
 * Each owner's stops, pauses and approvals, and the one function that changes them.
 *
 * Decisions read memory alone. A change is applied to the store's copy under a lock, so replicas agree and the first
 * answer wins; then to memory and to the state file; then it is published. A brake must not depend on a healthy store,
 * so while an embedded one cannot be written, memory and the file go ahead of it.
 */

import type { Home } from '../home/home.ts';
import { log } from '../home/log.ts';
import { createChannel, type Unsubscribe } from '../model/channel.ts';
import { messageOf, Problem } from '../model/problem.ts';
import { createTurns } from '../model/turns.ts';
import type { Transaction } from '../store/engine.ts';
import { LOCAL_OWNER, type Store } from '../store/store.ts';
import { type Approval, type ApprovalChange, approvalAfter, isOver } from './approval.ts';
import { type ControlChange, changedBy, type GuardState, NO_RESTRAINTS } from './controls.ts';
import { createDecisionWriter } from './decision-log.ts';
import { type Holdings, readHoldings, withSaved } from './ledger-rows.ts';
import type { Decision } from './outcome.ts';
import { readStateFile, stampOfStateFile, writeStateFile } from './state-file.ts';

/** Plain JSON, so that it can be relayed. `refresh` changes nothing: it says that there is something new to read. */
export type GuardChange =
  ControlChange | ApprovalChange | { kind: 'decision'; decision: Decision } | { kind: 'refresh'; of: 'rules' | 'all' };
type Listener = (owner: number, change: GuardChange, source?: string) => unknown;

type Step = (tx: Transaction, ...change: Parameters<Listener>) => Promise<void>;
type Alongside = (tx: Transaction) => Promise<void>;

const NOTHING: Holdings = { state: NO_RESTRAINTS, approvals: new Map() };

export async function openLedger(home: Home, store: Store) {
  const owners = await readHoldings(store, (owner) => (owner === LOCAL_OWNER && readStateFile(home)) || NO_RESTRAINTS);
  const changes = createChannel<Parameters<Listener>>((error) => log(home, `The guard failed: ${messageOf(error)}`));
  const writeDecision = createDecisionWriter(store);
  const steps = new Set<Step>();
  let isAhead = false;
  let fileStamp: string | undefined;
  const inTurn = createTurns();

  const of = (owner: number): Holdings => owners.get(owner) ?? NOTHING;
  const update = (owner: number, part: Partial<Holdings>) => void owners.set(owner, { ...of(owner), ...part });

  function goOnWithout(error: unknown): void {
    if (store.shared || error instanceof Problem) throw error;
    log(home, `The guard goes on without the store: ${messageOf(error)}`);
  }

  async function changeState(
    owner: number,
    next: (state: GuardState) => GuardState,
    alongside?: Alongside,
  ): Promise<void> {
    const isLocal = owner === LOCAL_OWNER;
    const known = of(owner).state;
    const state = await withSaved(
      store,
      owner,
      (rows) => rows.state((stored) => next(isLocal && isAhead ? known : (stored ?? known))),
      alongside,
    ).catch(goOnWithout);
    update(owner, { state: state ?? next(known) });
    if (!isLocal) return;
    isAhead = !state;
    try {
      writeStateFile(home, { ...of(owner).state, isAhead });
      fileStamp = stampOfStateFile(home);
    } catch (error) {
      throw new Problem(
        'unavailable',
        `This holds only while the daemon runs, since ${home.guard} cannot be written: ${messageOf(error)}`,
      );
    }
  }

  async function changeApproval(owner: number, change: ApprovalChange, alongside: Alongside): Promise<void> {
    const id = change.kind === 'request' ? change.approval.id : change.id;
    const known = of(owner).approvals.get(id);
    const next = (stored?: Approval) => approvalAfter(store.shared ? stored : known, change, Date.now());
    const approval =
      (await withSaved(store, owner, (rows) => rows.approval(id, next), alongside).catch(goOnWithout)) ?? next();
    const kept = [...of(owner).approvals].filter(([, other]) => !isOver(other, Date.now()));
    update(owner, { approvals: new Map(kept).set(id, approval) });
  }

  /** Takes in a change that the CLI wrote while no daemon answered, and puts right a file that is damaged or gone. */
  function checkFile(): Promise<void> | undefined {
    const stamp = stampOfStateFile(home);
    if (stamp === fileStamp) return undefined;
    fileStamp = stamp;
    const [saved, { state }] = [readStateFile(home), of(LOCAL_OWNER)];
    if (saved?.isAhead) {
      isAhead = true;
      update(LOCAL_OWNER, { state: { ...state, controls: saved.controls, spentAtResume: saved.spentAtResume } });
    } else if (saved?.controls.length === 0 && state.controls.length === 0) return undefined;
    return inTurn(() => changeState(LOCAL_OWNER, (same) => same)).catch((error) => log(home, messageOf(error)));
  }
  await checkFile();

  return {
    checkFile,
    stateOf: (owner: number): GuardState => of(owner).state,
    /** By id: those that are pending, and those that ended not long ago. */
    approvalsOf: (owner: number): ReadonlyMap<string, Approval> => of(owner).approvals,
    owners: (): number[] => [...owners.keys()],
    listen: (listener: Listener) => changes.subscribe((message) => listener(...message)),
    /** Adds a step to the transaction of each change to a control or an approval, so that no crash comes between. */
    alongside(step: Step): Unsubscribe {
      steps.add(step);
      return () => void steps.delete(step);
    },

    /** Durable when it resolves. `source` comes back to the listeners, so that a relay can tell its own changes. */
    async change(owner: number, change: GuardChange, source?: string): Promise<void> {
      const alongside: Alongside = async (tx) => {
        for (const step of steps) await step(tx, owner, change, source);
      };
      if (change.kind === 'decision') {
        if (!(await writeDecision(owner, change.decision))) return;
      } else if (change.kind === 'request' || change.kind === 'close') {
        await inTurn(() => changeApproval(owner, change, alongside));
      } else if (change.kind !== 'refresh') {
        await inTurn(() => changeState(owner, (state) => changedBy(state, change, Date.now()), alongside));
      }
      changes.publish([owner, change, source]);
    },

    /** Takes in what another replica changed: one owner's part, or everyone's. */
    reload: (only?: number): Promise<void> =>
      inTurn(async () => {
        for (const [owner, holdings] of await readHoldings(store, (owner) => of(owner).state, only)) {
          owners.set(owner, holdings);
          changes.publish([owner, { kind: 'refresh', of: 'all' }, 'store']);
        }
      }),

    /** For sessions whose rows are about to be deleted. A stop on one stays until it is resumed. */
    forget: (owner: number, sessionIds: Set<string>): Promise<void> =>
      inTurn(async () => {
        const isOther = (entry: { sessionId: string }) => !sessionIds.has(entry.sessionId);
        const without = (state: GuardState): GuardState => ({
          ...state,
          ...(state.messages && { messages: state.messages.filter(isOther) }),
          spentAtResume: Object.fromEntries(Object.entries(state.spentAtResume).filter(([id]) => !sessionIds.has(id))),
        });
        update(owner, { approvals: new Map([...of(owner).approvals].filter(([, approval]) => isOther(approval))) });
        if (!Bun.deepEquals(without(of(owner).state), of(owner).state)) await changeState(owner, without);
      }),
  };
}
export type Ledger = Awaited<ReturnType<typeof openLedger>>;
