import { hostname } from 'node:os';
import { processStartOf } from '../home/processes.ts';
import { lastHeardOf } from '../store/merge/joins.ts';
import { openDetails } from '../store/session-details.ts';
import type { Store } from '../store/store.ts';
import type { Intake } from './intake.ts';
import { noteRecord } from './records.ts';

/** A killed client sends no SessionEnd, so its session is ended here. Returns how many clients still run. */
export async function endVanishedSessions(store: Store, intake: Intake): Promise<number> {
  const withProcess = await store.db.selectFrom('sessions').selectAll().where('pid', '>', 0).execute();
  // A pid means something only on its own machine, and a shared store has the sessions of several.
  const rows = withProcess.filter((row) => !store.shared || openDetails(store.sealer, row).machine?.[1] === hostname());
  const starts = new Map<number, string | undefined>();
  const vanished = rows.filter((row) => {
    const client = openDetails(store.sealer, row).process?.[1];
    return client && starts.getOrInsertComputed(client.pid, processStartOf) !== client.start;
  });
  for (const { owner, id, client, last_at, state_at } of vanished) {
    // Just after its last event: any that is still on its way, or that a resumed session sends, is later and holds.
    const at = Math.max(lastHeardOf({ last_at, state_at }), state_at) + 0.001;
    const facts = [{ kind: 'state', state: 'ended', reason: 'client_gone' } as const];
    const records = [noteRecord(id, client, { name: `client gone ${at}`, at }, { facts })];
    await intake.commit(owner, [{ sessionId: id, client, records }]);
  }
  return rows.length - vanished.length;
}
