import type { Row, Transaction } from '../store/engine.ts';
import type { Store } from '../store/store.ts';
import { unlessDamaged } from '../store/unless-damaged.ts';
import type { Approval } from './approval.ts';
import { type GuardState, NO_RESTRAINTS } from './controls.ts';

declare module '../store/tables.ts' {
  interface Tables {
    guard_states: { owner: number; sealed: Uint8Array };
    approvals: { owner: number; id: string; session_id: string; expires_at: number; sealed: Uint8Array };
  }
}

export interface Holdings {
  state: GuardState;
  approvals: ReadonlyMap<string, Approval>;
}

const statePlace = (owner: number) => `guard ${owner}`;
const openState = (sealer: Store['sealer'], { owner, sealed }: Row<'guard_states'>) =>
  unlessDamaged(() => sealer.openJson<GuardState>(statePlace(owner), sealed));
const approvalPlace = (owner: number, id: string) => `approval ${owner} ${id}`;

/** `known` stands in for a state that is damaged, so that no stop is lifted by that. */
export async function readHoldings(
  { db, sealer }: Store,
  known: (owner: number) => GuardState,
  only?: number,
): Promise<Map<number, Holdings>> {
  const [comparison, owner] = only === undefined ? (['>', 0] as const) : (['=', only] as const);
  const states = await db.selectFrom('guard_states').selectAll().where('owner', comparison, owner).execute();
  const approvals = await db
    .selectFrom('approvals')
    .selectAll()
    .where('owner', comparison, owner)
    .where('expires_at', '>', Date.now())
    .execute();
  const owners = new Map<number, { state: GuardState; approvals: Map<string, Approval> }>();
  const of = (id: number) => owners.getOrInsertComputed(id, () => ({ state: NO_RESTRAINTS, approvals: new Map() }));
  if (only !== undefined) of(only);
  for (const row of states) of(row.owner).state = openState(sealer, row) ?? known(row.owner);
  for (const row of approvals) {
    const approval = unlessDamaged(() => sealer.openJson<Approval>(approvalPlace(row.owner, row.id), row.sealed));
    if (approval) of(row.owner).approvals.set(row.id, approval);
  }
  return owners;
}

function savedRows(tx: Transaction, { sealer }: Store, owner: number) {
  return {
    /** `next` is given nothing when the row is damaged. */
    async state(next: (stored?: GuardState) => GuardState): Promise<GuardState> {
      const [row] = await tx.find('guard_states', ['owner'], [[owner]]);
      const state = next(row ? openState(sealer, row) : NO_RESTRAINTS);
      await tx.put('guard_states', [{ owner, sealed: sealer.sealJson(statePlace(owner), state) }], ['owner']);
      return state;
    },
    async approval(id: string, next: (stored?: Approval) => Approval): Promise<Approval> {
      const place = approvalPlace(owner, id);
      const [row] = await tx.find('approvals', ['owner', 'id'], [[owner, id]]);
      const approval = next(row && sealer.openJson(place, row.sealed));
      const sealed = sealer.sealJson(
        place,
        approval.isPrivate ? { ...approval, input: undefined, words: undefined } : approval,
      );
      const columns = { owner, id, session_id: approval.sessionId, expires_at: Math.ceil(approval.expiresAt), sealed };
      await tx.db.deleteFrom('approvals').where('owner', '=', owner).where('expires_at', '<', Date.now()).execute();
      await tx.put('approvals', [columns], ['owner', 'id']);
      return approval;
    },
  };
}

/** Reads and rewrites an owner's rows while no other daemon can. */
export function withSaved<Result>(
  store: Store,
  owner: number,
  work: (rows: ReturnType<typeof savedRows>) => Promise<Result>,
  alongside?: (tx: Transaction) => Promise<void>,
): Promise<Result> {
  return store.transact(async (tx) => {
    await tx.db
      .updateTable('users')
      .set((user) => ({ role: user.ref('role') }))
      .where('id', '=', owner)
      .execute();
    const result = await work(savedRows(tx, store, owner));
    await alongside?.(tx);
    return result;
  });
}
