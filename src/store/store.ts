import { randomBytes } from 'node:crypto';
import type { Environment, Home } from '../home/home.ts';
import { Problem } from '../model/problem.ts';
import { KEY_BYTES } from '../privacy/master-key.ts';
import { createSealer, type Sealer } from '../privacy/sealer.ts';
import type { Engine } from './engine.ts';
import { migrate } from './migrate.ts';
import { openEngine, storeAddress } from './open-engine.ts';

/** The first user, who is the only one in an embedded store. */
export const LOCAL_OWNER = 1;
export const DATA_KEY = 'data key';

export interface Store extends Engine {
  dataKey: Uint8Array;
  sealer: Sealer;
}

function unwrapDataKey(engine: Engine, master: Sealer): Promise<Uint8Array> {
  return engine.transact(async (tx) => {
    await engine.lock(tx, 'schema');
    const [wrapped] = await tx.find('settings', ['name'], [[DATA_KEY]]);
    if (!wrapped) {
      const dataKey = randomBytes(KEY_BYTES);
      await tx.put('settings', [{ name: DATA_KEY, value: master.seal(DATA_KEY, dataKey) }]);
      return dataKey;
    }
    try {
      return master.open(DATA_KEY, wrapped.value);
    } catch {
      throw new Problem(
        'unavailable',
        'The master key is not the one that this store was encrypted with. Put the right master.key back, or correct HOOKLINE_KEY.',
      );
    }
  });
}

/** For a Worker, which gets the data key from the thread that opened the store. */
export const storeOn = (engine: Engine, dataKey: Uint8Array): Store => ({
  ...engine,
  dataKey,
  sealer: createSealer(dataKey),
});

export async function openStore(home: Home, masterKey: Uint8Array, env: Environment = {}): Promise<Store> {
  const engine = await openEngine(storeAddress(home, env));
  try {
    await migrate(engine);
    return storeOn(engine, await unwrapDataKey(engine, createSealer(masterKey)));
  } catch (error) {
    await engine.close();
    throw error;
  }
}
