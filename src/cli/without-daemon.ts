import { seizeHome } from '../daemon/lock.ts';
import type { Home } from '../home/home.ts';
import { savedEnvironment } from '../home/spawn-daemon.ts';

/** This shell may not name the port and the database that the home was set up with. */
export function adoptSavedSettings(home: Home): void {
  const saved = savedEnvironment(home);
  for (const name of ['HOOKLINE_PORT', 'HOOKLINE_DATABASE_URL', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME'])
    if (saved[name] && !process.env[name]) process.env[name] = saved[name];
}

/** Ends the daemon, and keeps any other out until `work` is done or this process dies. Hooks queue and guard meanwhile. */
export async function withoutDaemon<Result>(home: Home, work: () => Promise<Result>): Promise<Result> {
  process.umask(0o077);
  using _lock = await seizeHome(home);
  return await work();
}
