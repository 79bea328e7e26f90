/**
 * What a person does to the guard on the server is written down as an order, in the same transaction, and each of that
 * user's machines reads the orders past its own cursor. So one that was away, or that asks another replica, misses none.
 */

import type { GuardChange, Ledger } from '../../guard/ledger.ts';
import type { Transaction } from '../../store/engine.ts';
import type { Store } from '../../store/store.ts';
import { unlessDamaged } from '../../store/unless-damaged.ts';
import { MAX_ITEMS_PER_MESSAGE, type Message, ORDERS_WAIT_MS, type Order } from '../protocol.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    /** `machine` is the one that it came from, which needs no telling. */
    orders: { owner: number; id: number; session_id: string | null; machine: string | null; sealed: Uint8Array };
  }
}

const KEPT_MS = 90 * 24 * 3600_000;
/** The source of a change that only this server needs to know. */
export const NO_ORDER = 'no order';
const FROM_MACHINE = 'machine ';
export const fromMachine = (id: string): string => FROM_MACHINE + id;

const placeOf = (owner: number, id: number) => `order ${owner} ${id}`;

const isOrder = (change: GuardChange): change is Order['change'] =>
  change.kind === 'restrain' ||
  change.kind === 'resume' ||
  (change.kind === 'close' && (change.status === 'approved' || change.status === 'denied'));

export async function lastOrder(db: Store['db'], owner: number): Promise<number> {
  const latest = db.selectFrom('orders').select('id').where('owner', '=', owner).orderBy('id', 'desc').limit(1);
  return (await latest.executeTakeFirst())?.id ?? 0;
}

export async function ordersAfter({ db, sealer }: Store, owner: number, machine: string, after: number) {
  const rows = await db
    .selectFrom('orders')
    .selectAll()
    .where('owner', '=', owner)
    .where('id', '>', after)
    .where((is) => is.or([is('machine', 'is', null), is('machine', '<>', machine)]))
    .orderBy('id')
    .limit(MAX_ITEMS_PER_MESSAGE)
    .execute();
  return rows.flatMap(
    ({ id, sealed }) => unlessDamaged((): Order => ({ id, change: sealer.openJson(placeOf(owner, id), sealed) })) ?? [],
  );
}

export function keepOrders(store: Store, ledger: Ledger) {
  const waiting = new Map<number, Set<() => void>>();

  async function write(tx: Transaction, owner: number, change: GuardChange, source?: string): Promise<void> {
    if (source === NO_ORDER || !isOrder(change) || (await tx.find('machines', ['owner'], [[owner]])).length === 0)
      return;
    // Ids are times, so that they go on rising after the database is restored from a backup.
    const id = Math.max(Date.now(), (await lastOrder(tx.db, owner)) + 1);
    const scope = change.kind === 'close' ? undefined : change.kind === 'resume' ? change.scope : change.control.scope;
    const approval = change.kind === 'close' ? ledger.approvalsOf(owner).get(change.id) : undefined;
    await tx.db
      .deleteFrom('orders')
      .where('owner', '=', owner)
      .where('id', '<', id - KEPT_MS)
      .execute();
    await tx.put('orders', [
      {
        owner,
        id,
        session_id: scope && 'sessionId' in scope ? scope.sessionId : (approval?.sessionId ?? null),
        machine: source?.startsWith(FROM_MACHINE) ? source.slice(FROM_MACHINE.length) : null,
        sealed: store.sealer.sealJson(placeOf(owner, id), change),
      },
    ]);
  }

  ledger.alongside(write);
  ledger.listen((owner, change) => {
    if (change.kind === 'refresh' || isOrder(change)) for (const wake of waiting.get(owner) ?? []) wake();
  });

  /** Resolves when there are orders, when the wait is over, or when the machine hangs up. */
  return async function awaitOrders(owner: number, { machine, after }: Message<'orders'>, hungUp: AbortSignal) {
    const over = AbortSignal.any([hungUp, AbortSignal.timeout(ORDERS_WAIT_MS)]);
    const waiters = waiting.getOrInsertComputed(owner, () => new Set());
    let woken = Promise.withResolvers<void>();
    const wake = () => woken.resolve();
    waiters.add(wake);
    over.addEventListener('abort', wake);
    try {
      while (!over.aborted) {
        const orders = await ordersAfter(store, owner, machine.id, after);
        if (orders.length > 0) return orders;
        await woken.promise;
        woken = Promise.withResolvers();
      }
      return [];
    } finally {
      waiters.delete(wake);
    }
  };
}
