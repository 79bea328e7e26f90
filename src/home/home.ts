import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export type Environment = Record<string, string | undefined>;

export const userHome = (env: Environment = process.env): string => env.HOME || homedir();

/** Where everything of one Hookline lies. docs/architecture.md says what each holds. */
export function homeAt(root: string) {
  return {
    root,
    config: join(root, 'config.toml'),
    rules: join(root, 'rules.toml'),
    key: join(root, 'master.key'),
    spareKey: join(root, 'spare.key'),
    log: join(root, 'hookline.log'),
    savedEnvironment: join(root, 'environment.json'),
    runtime: join(root, 'runtime'),
    guard: join(root, 'guard'),
    data: join(root, 'data'),
    store: join(root, 'data/store.db'),
    index: join(root, 'data/index.db'),
    keyCheck: join(root, 'data/key-check'),
    queue: join(root, 'data/queue'),
    journal: join(root, 'data/journal'),
    damaged: join(root, 'data/damaged'),
    run: join(root, 'run'),
    socket: join(root, 'run/daemon.sock'),
    lock: join(root, 'run/daemon.lock'),
    daemonInfo: join(root, 'run/daemon.json'),
    queueMeter: join(root, 'run/queue-meter'),
    lastStart: join(root, 'run/last-start'),
    startFailure: join(root, 'run/start-failure'),
    downMarker: join(root, 'run/down'),
  };
}
export type Home = ReturnType<typeof homeAt>;

export const currentHome = (env: Environment = process.env): Home =>
  homeAt(resolve(env.HOOKLINE_HOME || join(userHome(env), '.hookline')));

export function createHomeFolders(home: Home): void {
  for (const folder of [home.run, home.queue, home.journal]) mkdirSync(folder, { recursive: true, mode: 0o700 });
}
