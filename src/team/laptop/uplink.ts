import { hostname } from 'node:os';
import { serverAt } from '../../model/loopback.ts';
import { Problem } from '../../model/problem.ts';
import { createTurns } from '../../model/turns.ts';
import { checkedId } from '../../record/normaliser.ts';
import { LOCAL_OWNER } from '../../store/store.ts';
import { storeIdOf } from '../protocol.ts';
import { ask, callServer } from './call-server.ts';
import { type Connection, eraseConnection, readSaved, save } from './connection.ts';
import { type LinkParts, openLink } from './link.ts';
import { obey } from './obey.ts';
import { aboutControls, addReports } from './reports.ts';
import { forgottenSessions, unsentSessions } from './unsent-sessions.ts';

export type ConnectRequest = Pick<Connection, 'url' | 'token' | 'content' | 'projects'> & { machine?: string };

export interface UplinkStatus extends Pick<Connection, 'url' | 'user' | 'content' | 'projects'> {
  machine: string;
  /** Items that the server does not have yet, and forgotten sessions that it still has. */
  backlog: number;
  /** Why the server cannot be reached now. */
  problem: string | null;
}

/** This machine's connection to its team's server, if it has one. */
export async function openUplink(parts: LinkParts) {
  const { store, guard, config } = parts;
  const saved = await readSaved(store, 'team connection');
  let link = saved && (await openLink(parts, saved));
  const inTurn = createTurns();

  /** Asks the server who the token is. Nothing of the record is sent. */
  async function greet({ machine: name, ...request }: ConnectRequest) {
    if (store.shared) throw new Problem('invalid', 'A server on PostgreSQL forwards to no other.');
    if (!/^[!-~]+$/.test(request.token))
      throw new Problem('invalid', 'That is no token. `hookline user add` prints one.');
    const known = link?.connection.machine;
    const machine = {
      id: known?.id ?? crypto.randomUUID(),
      name: checkedId(name ?? known?.name ?? hostname(), "The machine's name"),
    };
    const address = { ...request, url: serverAt(request.url), machine };
    const { store: id, user, ...guarded } = await callServer(address, 'hello', {});
    if (id === storeIdOf(store)) throw new Problem('invalid', 'That server is this daemon itself.');
    return { connection: { ...address, store: id, user }, ...guarded };
  }

  async function close(): Promise<void> {
    await link?.close();
    link = undefined;
  }

  async function connect(request: ConnectRequest): Promise<void> {
    const { connection, lastOrder, controls } = await greet(request);
    const goesOn = link?.connection.store === connection.store && link.connection.user === connection.user;
    const ownControls = aboutControls(guard.ledger.stateOf(LOCAL_OWNER).controls);
    if (!goesOn) for (const control of controls) await obey(store, guard, { kind: 'restrain', control });
    await close();
    await store.transact(async (tx) => {
      if (!goesOn) {
        await eraseConnection(tx);
        await save(store, tx, 'team order', lastOrder);
        await addReports(store, tx, lastOrder, ownControls);
      }
      await save(store, tx, 'team connection', connection);
      // Other projects may be chosen now.
      await save(store, tx, 'team revision', 0);
    });
    link = await openLink(parts, connection);
  }

  return {
    connect: (request: ConnectRequest) => inTurn(() => connect(request)),
    /** Resolves to the URL that it was connected to. */
    disconnect: () =>
      inTurn(async () => {
        const url = link?.connection.url;
        await close();
        await store.transact(eraseConnection);
        return url;
      }),
    async status(): Promise<UplinkStatus | null> {
      if (!link) return null;
      const { connection, problem } = link;
      const { url, user, content, projects, machine } = connection;
      const unsent = await unsentSessions(store, connection, config());
      const forgotten = await forgottenSessions(store, connection);
      const backlog = unsent.reduce((sum, { next_seq, sent }) => sum + next_seq - (sent ?? 0), forgotten.length);
      return { url, user, machine: machine.name, content, projects, backlog, problem: problem() ?? null };
    },
    /** Runs a GraphQL operation on the server, as this machine's user. Undefined when not connected. */
    query: async <Data>(query: string, variables: object): Promise<Data | undefined> =>
      link && (await ask<{ data: Data }>(link.connection, '/graphql', { query, variables })).data,
    close: () => inTurn(close),
  };
}
export type Uplink = Awaited<ReturnType<typeof openUplink>>;
