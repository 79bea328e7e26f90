import { existsSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, Problem } from '../model/problem.ts';
import { readTextIfPresent, writeAtomically } from './files.ts';
import { createHomeFolders, type Environment, type Home, userHome } from './home.ts';
import { currentRuntime } from './hook-command.ts';
import { processStartOf } from './processes.ts';

export const PACKAGE_ROOT = join(import.meta.dir, '../..');
/** A daemon gets these and nothing else: an agent's environment holds API keys and project settings. */
const SETTINGS = [
  'HOME',
  'PATH',
  'TZ',
  'LANG',
  'HOOKLINE_PORT',
  'HOOKLINE_DATABASE_URL',
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
];
/** The `notify` command needs these to reach the desktop, and a team server may need a proxy or a private CA. */
const SURROUNDINGS = [
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'DBUS_SESSION_BUS_ADDRESS',
  'XDG_RUNTIME_DIR',
  'HTTPS_PROXY',
  'NO_PROXY',
  'NODE_EXTRA_CA_CERTS',
];
/** The collector lets garbage pile up in proportion to the machine's memory. This is no limit: it only collects sooner. */
const THRIFTY_COLLECTOR = { BUN_JSC_forceRAMSize: String(600e6) };
const MAX_BACKOFF_MS = 60_000;
const START_CLAIM_MS = 2000;

/** Why the last start failed, and how many have in a row. */
export interface StartFailure {
  message: string;
  count: number;
}

/** On a full disk the file is left empty. */
export const readStartFailure = (home: Home): StartFailure | null =>
  JSON.parse(readTextIfPresent(home.startFailure) || 'null');

/** Remembers a person's settings for the daemons that hooks will start. */
export function saveEnvironment(home: Home, env: Environment): void {
  createHomeFolders(home);
  const saved = Object.fromEntries([...SETTINGS, ...SURROUNDINGS].map((name) => [name, env[name]]));
  writeAtomically(home.savedEnvironment, JSON.stringify(saved, null, 2));
}

export function savedEnvironment(home: Home): Environment {
  const text = readTextIfPresent(home.savedEnvironment) ?? '{}';
  try {
    return { HOME: userHome(), PATH: '/usr/local/bin:/usr/bin:/bin', ...JSON.parse(text) };
  } catch {
    throw new Problem('invalid', `${home.savedEnvironment} is not valid JSON. \`hookline up\` writes it again.`);
  }
}

/** For an install, which must not move the port or the store because this shell does not name them. */
export function updateEnvironment(home: Home, env: Environment): void {
  const { HOOKLINE_PORT, HOOKLINE_DATABASE_URL } = savedEnvironment(home);
  saveEnvironment(home, { HOOKLINE_PORT, HOOKLINE_DATABASE_URL, ...env });
}

export const DAEMON_ENTRY = 'src/daemon/main.ts';

/** Once there is a runtime, every daemon runs from it, so that none depends on a folder that npm may remove. */
export function daemonCode(home: Home): { root: string; bun: string } {
  if (!existsSync(currentRuntime(home))) return { root: PACKAGE_ROOT, bun: process.execPath };
  const root = realpathSync(currentRuntime(home));
  return { root, bun: join(root, 'bun') };
}

/** Runs a script of this package, by its path from the root, with no settings but our own. */
export const bunCommand = (script: string, { root, bun } = { root: PACKAGE_ROOT, bun: process.execPath }): string[] => [
  bun,
  '--no-env-file',
  '--no-install',
  `--config=${join(root, 'bunfig.toml')}`,
  join(root, script),
];

/** Starts a daemon that outlives this process. If another one holds the home, it ends by itself. */
export function spawnDaemon(home: Home, key?: string): Bun.Subprocess {
  const { root, bun } = daemonCode(home);
  const daemon = Bun.spawn(bunCommand(DAEMON_ENTRY, { root, bun }), {
    cwd: root,
    env: {
      ...savedEnvironment(home),
      ...THRIFTY_COLLECTOR,
      HOOKLINE_HOME: home.root,
      HOOKLINE_KEY: key,
      DO_NOT_TRACK: '1',
    },
    stdio: ['ignore', 'ignore', 'ignore'],
    detached: true,
  });
  daemon.unref();
  return daemon;
}

function isStartRecent(home: Home): boolean {
  const claim = statSync(home.lastStart, { throwIfNoEntry: false });
  if (!claim) return false;
  const age = Math.abs(Date.now() - claim.mtimeMs);
  const pid = Number(readTextIfPresent(home.lastStart));
  const failures = readStartFailure(home)?.count ?? 0;
  const stillStarting = pid ? processStartOf(pid) !== undefined && age < MAX_BACKOFF_MS : age < START_CLAIM_MS;
  if (stillStarting || (failures > 0 && age < Math.min(MAX_BACKOFF_MS, 1000 * 2 ** failures))) return true;
  rmSync(home.lastStart, { force: true });
  return false;
}

/** For hooks: of many at once one starts a daemon, none does after `down`, and after a failure they wait longer. */
export function reviveDaemon(home: Home): void {
  if (existsSync(home.downMarker) || isStartRecent(home)) return;
  try {
    writeFileSync(home.lastStart, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return;
    throw error;
  }
  writeFileSync(home.lastStart, String(spawnDaemon(home).pid), { mode: 0o600 });
}
