import type { Environment, Home } from '../home/home.ts';
import { messageOf, Problem } from '../model/problem.ts';
import { createSealer, type Sealer } from '../privacy/sealer.ts';
import { unwrapDataKey } from './data-key.ts';
import type { Engine } from './engine.ts';
import { migrate } from './migrate.ts';
import { openEngine, storeAddress } from './open-engine.ts';
import { isDamage } from './sqlite/index-file.ts';

/** The first user, who is the only one in an embedded store. */
export const LOCAL_OWNER = 1;

export interface Store extends Engine {
  dataKey: Uint8Array;
  sealer: Sealer;
}

/** For a Worker, which gets the data key from the thread that opened the store. */
export const storeOn = (engine: Engine, dataKey: Uint8Array): Store => ({
  ...engine,
  dataKey,
  sealer: createSealer(dataKey),
});

async function open(home: Home, masterKey: Uint8Array, env: Environment): Promise<Store> {
  const engine = await openEngine(storeAddress(home, env));
  try {
    await migrate(engine);
    return storeOn(engine, await unwrapDataKey(engine, masterKey, LOCAL_OWNER));
  } catch (error) {
    await engine.close();
    throw error;
  }
}

export const openStore = (home: Home, masterKey: Uint8Array, env: Environment = {}): Promise<Store> =>
  open(home, masterKey, env).catch((cause) => {
    if (!isDamage(cause)) throw cause;
    const message = `${home.store} is damaged (${messageOf(cause)}). Put a backup in its place with \`hookline restore FILE\`.`;
    throw new Problem('unavailable', message, { cause });
  });
