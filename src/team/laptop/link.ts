/** A laptop's three standing jobs while it is connected. Each goes on by itself, so a long history delays no stop. */
import type { Guard } from '../../guard/guard.ts';
import type { GuardChange } from '../../guard/ledger.ts';
import type { GuardParts } from '../../guard/parts.ts';
import { log } from '../../home/log.ts';
import type { Transaction } from '../../store/engine.ts';
import { LOCAL_OWNER } from '../../store/store.ts';
import { createBell } from '../bell.ts';
import { keepTrying } from '../keep-trying.ts';
import { callServer } from './call-server.ts';
import { type Connection, readSaved, save } from './connection.ts';
import { createForwarderThread } from './forwarder-thread.ts';
import { FROM_SERVER, obey } from './obey.ts';
import { aboutChange, addReports, sendReports } from './reports.ts';

export type LinkParts = Pick<GuardParts, 'home' | 'store' | 'intake' | 'config'> & { guard: Guard };

/** Commits that come within this time are sent together. */
const GATHER_MS = 250;
/** With no commit for this long the Worker ends. `forget` rings no bell, so this is also how soon that is noticed. */
const QUIET_MS = 5000;

export async function openLink(parts: LinkParts, connection: Connection) {
  const { home, store, intake, config, guard } = parts;
  const stopping = new AbortController();
  const stopped = stopping.signal;
  const thread = createForwarderThread(parts, connection);
  const [committed, changed] = [createBell(stopped), createBell(stopped)];
  let lastOrder = (await readSaved(store, 'team order')) ?? 0;
  let sentRevision: number | undefined;

  async function forward(): Promise<void> {
    const owner = store.db.selectFrom('users').select('revision').where('id', '=', LOCAL_OWNER);
    const { revision } = await owner.executeTakeFirstOrThrow();
    if (revision !== sentRevision && !stopped.aborted) {
      if (await thread.step()) sentRevision = revision;
    } else if (await committed.wait(QUIET_MS)) await Bun.sleep(stopped.aborted ? 0 : GATHER_MS);
    else await thread.end();
  }

  async function report(): Promise<void> {
    // A report is sent only for a session that is known to be forwarded.
    await intake.settled();
    const refused = await sendReports(store, connection, config(), stopped);
    for (const reason of refused ?? []) log(home, `${connection.url} refused a report of the guard: ${reason}`);
    if (!refused) await changed.wait();
  }

  async function listen(hasFailed: boolean): Promise<void> {
    // A wait for orders says nothing for a while, so after a failure a greeting shows that the server is back.
    if (hasFailed) return void (await callServer(connection, 'hello', {}, stopped));
    const { orders } = await callServer(connection, 'orders', { after: lastOrder }, stopped);
    for (const { id, change } of orders) {
      await obey(store, guard, change);
      lastOrder = id;
      await store.transact((tx) => save(store, tx, 'team order', id));
    }
  }

  const noteChange = (tx: Transaction, change: GuardChange) =>
    addReports(store, tx, lastOrder, aboutChange(guard.ledger, change));
  const listeners = [
    intake.stored.subscribe(committed.ring),
    guard.ledger.alongside(async (tx, owner, change, source) => {
      if (owner === LOCAL_OWNER && source !== FROM_SERVER) await noteChange(tx, change);
    }),
    guard.ledger.listen(async (owner, change, source) => {
      if (owner !== LOCAL_OWNER || source === FROM_SERVER) return;
      if (change.kind === 'decision') await store.transact((tx) => noteChange(tx, change));
      changed.ring();
    }),
  ];
  const warn = (problem: string) => log(home, `The team's server will be tried again. ${problem}`);
  const jobs = [forward, report, listen].map((job) => keepTrying(job, stopped, warn));

  return {
    connection,
    problem: () => jobs.map((job) => job.problem()).find(Boolean),
    async close(): Promise<void> {
      for (const unsubscribe of listeners) unsubscribe();
      stopping.abort();
      await thread.end();
      await Promise.all(jobs.map((job) => job.ended));
    },
  };
}
