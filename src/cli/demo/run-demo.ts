import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { daemonAnswers, readDaemonInfo } from '../../home/daemon-info.ts';
import { currentHome, type Home } from '../../home/home.ts';
import { bunCommand, PACKAGE_ROOT } from '../../home/spawn-daemon.ts';
import { Problem } from '../../model/problem.ts';
import { clientOf, type DaemonClient } from '../daemon-client.ts';
import { startLiveSessions, writeHistory } from './cast.ts';
import { DEMO_RULES } from './stories.ts';

const ANSWER_WITHIN_MS = 2000;

async function connectTo(home: Home, server: Bun.Subprocess<'ignore', 'ignore', 'inherit'>): Promise<DaemonClient> {
  while (server.exitCode === null && server.signalCode === null) {
    const info = readDaemonInfo(home);
    if (info && (await daemonAnswers(home, ANSWER_WITHIN_MS))) return clientOf(home, info);
    await Bun.sleep(20);
  }
  throw new Problem('unavailable', "The demo's daemon did not start.");
}

/** Runs until it is interrupted, and then removes all that it made. */
export async function runDemo(port: string, onReady: (daemon: DaemonClient) => Promise<void>): Promise<void> {
  const interrupted = new Promise<void>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
  await using parts = new AsyncDisposableStack();
  const folder = parts.adopt(mkdtempSync(join(tmpdir(), 'hookline-demo-')), (path) =>
    rmSync(path, { recursive: true, force: true }),
  );
  // Built from nothing, so that the user's own record, clients, key and database stay out of reach.
  const env = {
    HOME: folder,
    PATH: '/usr/bin:/bin',
    TZ: process.env.TZ,
    HOOKLINE_PORT: port,
    HOOKLINE_DEMO: '1',
    DO_NOT_TRACK: '1',
  };
  const home = currentHome(env);
  mkdirSync(home.root, { mode: 0o700 });
  writeFileSync(home.rules, DEMO_RULES);
  await writeHistory({ env });

  const server = Bun.spawn([...bunCommand('src/cli/main.ts'), 'serve'], {
    cwd: PACKAGE_ROOT,
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
    // Ctrl-C reaches only this process, which then ends the daemon in order.
    detached: true,
  });
  parts.defer(async () => {
    server.kill();
    await server.exited;
  });
  const daemon = await connectTo(home, server);
  const ended = Promise.race([interrupted, ...(await startLiveSessions({ env, daemon }))]);
  await Promise.all([ended, onReady(daemon)]);
}
