import type { Config } from '../../home/config.ts';
import { isWithin } from '../../home/project.ts';
import { type Capture, captureOf } from '../../record/policy.ts';
import type { Start } from '../../record/session-files.ts';
import type { Transaction } from '../../store/engine.ts';
import type { Store } from '../../store/store.ts';
import type { Machine } from '../protocol.ts';

export interface Connection {
  url: string;
  token: string;
  user: string;
  /** The server's store. Another one has none of what was sent. */
  store: number;
  machine: Machine;
  content: boolean;
  /** None means all. */
  projects: string[];
}

interface Saved {
  'team connection': Connection;
  /** Every session up to this revision has been sent. */
  'team revision': number;
  /** The last order that was obeyed. */
  'team order': number;
}

export async function readSaved<Name extends keyof Saved>({ db, sealer }: Store, name: Name) {
  const row = await db.selectFrom('settings').select('value').where('name', '=', name).executeTakeFirst();
  return row && sealer.openJson<Saved[Name]>(name, row.value);
}

export const save = <Name extends keyof Saved>({ sealer }: Store, tx: Transaction, name: Name, value: Saved[Name]) =>
  tx.put('settings', [{ name, value: sealer.sealJson(name, value) }], ['name']);

/** Tells the places apart that this machine has sent to: one user's record on one server. */
export const serverKeyOf = ({ sealer }: Store, { store, user }: Connection): number =>
  sealer.fingerprint(`${store} ${user}`);

/** Which sessions each server has is kept, so that it can be told later what was forgotten meanwhile. */
export async function eraseConnection({ db }: Transaction): Promise<void> {
  const names: (keyof Saved)[] = ['team connection', 'team revision', 'team order'];
  await db.deleteFrom('settings').where('name', 'in', names).execute();
  await db.deleteFrom('reports').execute();
  await db.updateTable('forwarded').set({ next_seq: 0, sealed: new Uint8Array() }).execute();
}

/** How much of a session may leave: never more than this machine itself may keep. */
export function sharedOf({ content, projects }: Connection, config: Config, start: Start = {}): Capture {
  const { project } = start;
  const isChosen =
    projects.length === 0 || projects.some((folder) => project !== undefined && isWithin(project, folder));
  const capture = isChosen ? captureOf(config, start) : 'none';
  return capture === 'content' && !content ? 'metadata' : capture;
}
