import type { Session } from '../../query/sessions.ts';
import type { Store } from '../../store/store.ts';
import { type Machine, ORDERS_WAIT_MS } from '../protocol.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    machines: { owner: number; id: string; name: string; seen_at: number };
  }
}

/** A machine that is in touch asks for its orders again as soon as each wait ends. */
const OUT_OF_TOUCH_MS = 2 * ORDERS_WAIT_MS;

export const noteMachine = (store: Store, owner: number, { id, name }: Machine): Promise<void> =>
  store.transact((tx) => tx.put('machines', [{ owner, id, name, seen_at: Date.now() }], ['owner', 'id']));

/** For whoever stops, pauses or resumes these sessions: the machines that will not learn of it now. */
export async function notesOnAbsentMachines({ db }: Store, owner: number, sessions: Session[]): Promise<string[]> {
  const names = new Set(sessions.flatMap(({ details }) => details.machine?.[1] ?? []));
  if (names.size === 0) return [];
  const machines = await db.selectFrom('machines').selectAll().where('owner', '=', owner).orderBy('seen_at').execute();
  return [...new Map(machines.map(({ name, seen_at }) => [name, seen_at]))]
    .filter(([name, seenAt]) => names.has(name) && seenAt < Date.now() - OUT_OF_TOUCH_MS)
    .map(
      ([name, seenAt]) =>
        `The machine ${name} was last in touch at ${new Date(seenAt).toISOString()}. This takes effect there when it is back.`,
    );
}
