/** Keeps the server's copy of a user's guard in step with what happened on one of their machines. */
import { changedBy, controlsInForce, type GuardState } from '../../guard/controls.ts';
import type { Ledger } from '../../guard/ledger.ts';
import { Problem } from '../../model/problem.ts';
import type { Redactor } from '../../privacy/redactor.ts';
import type { Store } from '../../store/store.ts';
import { type Answers, type Message, type Report, reportSchema } from '../protocol.ts';
import { reportWithoutContent } from '../report-without-content.ts';
import { fromMachine, NO_ORDER, ordersAfter } from './orders.ts';
import { refusalFor } from './refusal.ts';

const wideControls = (state: GuardState, now: number) =>
  controlsInForce(state, now).filter(({ scope }) => !('sessionId' in scope));

async function apply(store: Store, ledger: Ledger, owner: number, machine: string, { change, after }: Report) {
  let source = NO_ORDER;
  if (change.kind === 'resume' && !('sessionId' in change.scope)) {
    // Only a stop that was given here covers several machines. If this lifts one, the others are told.
    const [state, now] = [ledger.stateOf(owner), Date.now()];
    if (Bun.deepEquals(wideControls(state, now), wideControls(changedBy(state, change, now), now))) return;
    source = fromMachine(machine);
  }
  await ledger.change(owner, change, source).catch((error) => {
    // The request has had its answer here, or has expired.
    if (!(change.kind === 'close' && error instanceof Problem && error.kind !== 'unavailable')) throw error;
  });
  if (change.kind !== 'restrain' && change.kind !== 'resume') return;
  // The machine obeys these after its own change, so they must come after it here too.
  for (const order of await ordersAfter(store, owner, machine, after))
    if (order.change.kind !== 'close') await ledger.change(owner, order.change, NO_ORDER);
}

export async function receiveReports(
  { store, ledger, redact, keepsContent }: { store: Store; ledger: Ledger; redact: Redactor; keepsContent: boolean },
  owner: number,
  { machine, reports }: Message<'reports'>,
): Promise<Answers['reports']> {
  const refused: string[] = [];
  for (const sent of reports) {
    try {
      const report = reportSchema.parse(JSON.parse(redact.json(JSON.stringify(sent))));
      if (!keepsContent) report.change = reportWithoutContent(store, report.change);
      await apply(store, ledger, owner, machine.id, report);
    } catch (error) {
      refused.push(refusalFor(error));
    }
  }
  return { refused };
}
