// `doctor` sends an event along the whole path, from the installed command to the store. It is no part of anyone's
// history, so the store keeps only the time of each client's latest one.
import type { SessionClient } from '../model/client.ts';
import type { Parcel } from '../store/commit.ts';
import type { Store } from '../store/store.ts';

export const PROBE = { session_id: 'hookline-doctor', hook_event_name: 'HooklineDoctor' };

const settingOf = (client: SessionClient) => `latest probe from ${client}`;

export async function latestProbeAt({ db }: Store, client: SessionClient): Promise<number | undefined> {
  const row = await db.selectFrom('settings').select('value').where('name', '=', settingOf(client)).executeTakeFirst();
  return row && Number(new TextDecoder().decode(row.value));
}

/** Stores the probes among these parcels, and returns the others. */
export async function takeProbes(store: Store, parcels: Parcel[]): Promise<Parcel[]> {
  const isProbe = ({ sessionId }: Parcel) => sessionId === PROBE.session_id;
  for (const { client, item } of parcels.filter(isProbe).flatMap(({ records }) => records)) {
    const row = { name: settingOf(client), value: Buffer.from(String(item.at)) };
    await store.transact((tx) => tx.put('settings', [row], ['name']));
  }
  return parcels.filter((parcel) => !isProbe(parcel));
}
