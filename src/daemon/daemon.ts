import { rmSync, watch } from 'node:fs';
import manifest from '../../package.json';
import { ownerTokenOf } from '../api/credentials.ts';
import { logFault } from '../api/failure.ts';
import { createMeter } from '../api/meter.ts';
import type { Services, Status } from '../api/services.ts';
import { startCare } from '../care/care.ts';
import { openGuard } from '../guard/guard.ts';
import { writeDaemonInfo } from '../home/daemon-info.ts';
import type { Environment, Home } from '../home/home.ts';
import { liveConfig } from '../home/live-config.ts';
import { processStartOf } from '../home/processes.ts';
import { statThisTurn } from '../home/stat-this-turn.ts';
import { loadMasterKey } from '../privacy/master-key.ts';
import { masterSealer, saveKeyCheck } from '../privacy/queue-keys.ts';
import { startHousekeeper } from '../record/housekeeping/housekeeper.ts';
import { createIntake } from '../record/intake.ts';
import { formerKeys } from '../store/data-key.ts';
import { openStore } from '../store/store.ts';
import { openUplink } from '../team/laptop/uplink.ts';
import { startExporter } from '../team/otlp/exporter.ts';
import { joinReplicas } from '../team/replicas.ts';
import { keepOrders } from '../team/server/orders.ts';
import { followTranscripts } from './follow-transcripts.ts';
import { listen } from './listen.ts';
import { shedMemoryAtRest } from './shed-memory.ts';
import { watchClients } from './watch-clients.ts';

export interface Daemon {
  services: Services;
  close(): Promise<void>;
}

/** Builds the parts and connects them. The caller holds the home's lock. Parts close in the reverse order. */
export async function startDaemon(home: Home, env: Environment): Promise<Daemon> {
  await using parts = new AsyncDisposableStack();
  const part = <Part extends { close(): unknown }>(opened: Part) =>
    parts.adopt(opened, async () => void (await opened.close()));
  const onError = (error: unknown) => logFault(home, error);

  const config = liveConfig(home, statThisTurn);
  const masterKey = loadMasterKey(home, env);
  const store = part(await openStore(home, masterKey, env));
  await Promise.try(saveKeyCheck, home, masterKey).catch(onError);
  const master = masterSealer(home, masterKey, await formerKeys(store));
  const housekeeper = part(startHousekeeper(home, store));
  const intake = part(createIntake(home, store, master, config, env));
  intake.stored.subscribe(({ placed }) => housekeeper.nudge(placed.length));
  part(startExporter({ home, store, intake, config }));
  const follower = part(followTranscripts(home, store, intake, housekeeper, config, env));
  const guard = await openGuard({
    home,
    env,
    config,
    store,
    intake,
    follower,
    master,
    onError,
  });
  const live = part(await joinReplicas(store, intake, guard.ledger, onError));
  const awaitOrders = keepOrders(store, guard.ledger);
  const uplink = part(await openUplink({ home, store, intake, config, guard }));
  const care = part(startCare({ home, config, store, master, intake, housekeeper, guard }));
  const clients = part(watchClients(store, intake, onError));

  async function status(): Promise<Status> {
    const waiting = { events: intake.backlog(), files: follower.backlog(), index: await housekeeper.backlog() };
    return {
      running: true,
      pid: process.pid,
      version: manifest.version,
      url: listeners.publicUrl,
      webProblem: listeners.webProblem,
      storeProblem: intake.outage() ?? housekeeper.failure() ?? null,
      socket: home.socket,
      backlog: Object.values(waiting).reduce((sum, count) => sum + count, 0),
      waiting,
      team: await uplink.status(),
    };
  }

  const services: Services = {
    home,
    env,
    config,
    store,
    intake,
    guard,
    live,
    uplink,
    awaitOrders,
    meter: createMeter(intake, guard.ledger),
    follower,
    housekeeper,
    care,
    ownerToken: ownerTokenOf(masterKey),
    upToDate: () => guard.collect().then(intake.settled).then(clients.look),
    status,
  };

  part(shedMemoryAtRest(store, onError));
  const listeners = part(listen(services));
  // A hook that gave up on a busy daemon queues its event, and starts no other.
  part(watch(home.queue, () => void guard.collect().then(intake.settled)).on('error', onError));
  void intake.settled().then(guard.collect);

  const { pid } = process;
  writeDaemonInfo(home, {
    pid,
    processStart: processStartOf(pid),
    version: manifest.version,
    token: services.ownerToken,
    url: listeners.url,
  });
  const running = parts.move();
  return {
    services,
    async close() {
      await running.disposeAsync();
      for (const file of [home.socket, home.daemonInfo]) rmSync(file, { force: true });
    },
  };
}
