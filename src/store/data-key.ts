/**
 * The store keeps its data key wrapped under the master key. A rotation first adds a second wrapping, under the new
 * master key, and the first opening with that key drops the old one. So at every moment, whichever of the two keys a
 * crash leaves in the user's hands opens the store.
 */
import { randomBytes } from 'node:crypto';
import { Problem } from '../model/problem.ts';
import { KEY_BYTES } from '../privacy/master-key.ts';
import { createSealer, type Sealer } from '../privacy/sealer.ts';
import type { Engine, Transaction } from './engine.ts';
import { unlessDamaged } from './unless-damaged.ts';

const DATA_KEY = 'data key';
const NEXT_DATA_KEY = 'next data key';
const FORMER_KEYS = 'former keys';

type Keyed = Engine & { dataKey: Uint8Array; sealer: Sealer };

const settingOf = async ({ find }: Pick<Transaction, 'find'>, name: string) =>
  (await find('settings', ['name'], [[name]]))[0]?.value;

/** `by` is the owner that the wipe of the old wrapping is noted under. */
export function unwrapDataKey(engine: Engine, masterKey: Uint8Array, by: number): Promise<Uint8Array> {
  const master = createSealer(masterKey);
  const unwrap = (wrapped?: Uint8Array) => wrapped && unlessDamaged(() => master.open(DATA_KEY, wrapped));
  return engine.transact(async (tx) => {
    await engine.lock(tx, 'schema');
    const wrapped = await settingOf(tx, DATA_KEY);
    if (!wrapped && !(await tx.db.selectFrom('sessions').select('sid').limit(1).executeTakeFirst())) {
      const dataKey = randomBytes(KEY_BYTES);
      await tx.put('settings', [{ name: DATA_KEY, value: master.seal(DATA_KEY, dataKey) }]);
      return dataKey;
    }
    const current = unwrap(wrapped);
    if (current) return current;
    const dataKey = unwrap(await settingOf(tx, NEXT_DATA_KEY));
    if (!dataKey) {
      throw new Problem(
        'unauthenticated',
        'The master key is not the one that this store was encrypted with. Put the right master.key back, or correct HOOKLINE_KEY.',
      );
    }
    await tx.db.deleteFrom('settings').where('name', '=', NEXT_DATA_KEY).execute();
    await tx.put('settings', [{ name: DATA_KEY, value: master.seal(DATA_KEY, dataKey) }], ['name']);
    await tx.put('unwiped', [{ owner: by, session: null }]);
    return dataKey;
  });
}

/** Events can be queued under one long after it was replaced, and backups were made under them. */
export async function formerKeys(store: Pick<Keyed, 'find' | 'sealer'>): Promise<Buffer[]> {
  const sealed = await settingOf(store, FORMER_KEYS);
  const keys = sealed && unlessDamaged(() => store.sealer.openJson<string[]>(FORMER_KEYS, sealed));
  return (keys ?? []).map((key) => Buffer.from(key, 'base64'));
}

/** From now on `next` opens the store too. `retiring` join the former keys. */
export function admitKey({ transact, lock, dataKey, sealer }: Keyed, next: Uint8Array, retiring: Buffer[]) {
  return transact(async (tx) => {
    await lock(tx, 'schema');
    const former = [...retiring, ...(await formerKeys({ find: tx.find, sealer }))].map((key) => key.toString('base64'));
    const rows = [
      { name: NEXT_DATA_KEY, value: createSealer(next).seal(DATA_KEY, dataKey) },
      { name: FORMER_KEYS, value: sealer.sealJson(FORMER_KEYS, [...new Set(former)]) },
    ];
    await tx.put('settings', rows, ['name']);
  });
}
