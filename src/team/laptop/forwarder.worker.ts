// Reading a long history again is bulk work, so the forwarder runs apart from the thread that answers hooks.
import type { Config } from '../../home/config.ts';
import type { Home } from '../../home/home.ts';
import { log } from '../../home/log.ts';
import { answerCalls } from '../../model/worker-link.ts';
import { openEngine } from '../../store/open-engine.ts';
import { type Store, storeOn } from '../../store/store.ts';
import type { Connection } from './connection.ts';
import { createForwarder } from './forwarder.ts';

const stopping = new AbortController();
let store: Store | undefined;
let forward: ReturnType<typeof createForwarder> | undefined;
let lastStep: Promise<unknown> = Promise.resolve();

interface Setup {
  home: Home;
  address: string;
  dataKey: Uint8Array;
  connection: Connection;
}

async function step({ home, address, dataKey, connection }: Setup, config: Config): Promise<boolean> {
  store ??= storeOn(await openEngine(address), dataKey);
  forward ??= createForwarder(store, connection, stopping.signal, (warning) => log(home, warning));
  return forward(config);
}

const calls = {
  step(setup: Setup, config: Config): Promise<boolean> {
    const result = step(setup, config);
    lastStep = result.catch(() => {});
    return result;
  },
  async close(): Promise<void> {
    stopping.abort();
    await lastStep;
    await store?.close();
  },
};
export type ForwarderCalls = typeof calls;

answerCalls(calls);
