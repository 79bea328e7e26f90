import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { engineEnvironment } from './engine.ts';
import { scratchFolder } from './scratch.ts';

const LAUNCHER = join(import.meta.dir, '../../bin/hookline.js');

/** Daemons detach from whatever started them, but they keep the throwaway HOME, which no other process has. */
function processesWithHome(home) {
  const hasHome = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`HOME=${home}`);
    } catch {
      return false;
    }
  };
  return existsSync('/proc') ? readdirSync('/proc').map(Number).filter(Boolean).filter(hasHome) : [];
}

/** A user's machine in small: a throwaway home, a git project in it, and an environment that inherits nothing. */
export function openDesk({ programs = {}, env: extraEnv = {}, homeName = 'home' } = {}) {
  const root = scratchFolder();
  const [home, bin, temporary] = [homeName, 'bin', 'tmp'].map((name) => join(root, name));
  const project = join(home, 'shop');
  for (const folder of [project, bin, temporary]) mkdirSync(folder, { recursive: true });
  for (const [name, path] of Object.entries({ node: Bun.which('node'), hookline: LAUNCHER, ...programs })) {
    if (path) symlinkSync(path, join(bin, name));
  }
  const env = {
    PATH: `${bin}:/usr/bin:/bin`,
    TMPDIR: temporary,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    HOOKLINE_PORT: '0',
    ...(!('HOOKLINE_DATABASE_URL' in extraEnv) && engineEnvironment()),
    ...extraEnv,
    HOME: home,
  };
  if (env.HOOKLINE_DATABASE_URL && !env.HOOKLINE_KEY) {
    const folder = env.HOOKLINE_HOME ?? join(home, '.hookline');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'master.key'), randomBytes(32).toString('base64'), { mode: 0o600 });
  }
  // An empty repository, made by hand so that `npm test` needs no git.
  for (const part of ['objects', 'refs']) mkdirSync(join(project, '.git', part), { recursive: true });
  writeFileSync(join(project, '.git/HEAD'), 'ref: refs/heads/main\n');
  const cleanUps = [];

  function spawn(command, options = {}) {
    const child = Bun.spawn(command, { cwd: project, stderr: 'pipe', ...options, env: { ...env, ...options.env } });
    cleanUps.push(() => child.kill('SIGKILL'));
    return child;
  }

  /** Resolves to `{ code, stdout, stderr }`. The promise also has the process's `pid` and `kill`. */
  function run(command, { input, ...options } = {}) {
    const child = spawn(command, { ...options, stdin: input === undefined ? 'ignore' : Buffer.from(input) });
    const ended = Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
    const result = ended.then(([code, stdout, stderr]) => ({ code, stdout, stderr }));
    return Object.assign(result, { pid: child.pid, kill: (signal) => child.kill(signal) });
  }

  /** Runs the CLI and returns what it printed. Throws when it fails. */
  async function hookline(...args) {
    const { code, stdout, stderr } = await run(['hookline', ...args]);
    if (code !== 0) throw new Error(`hookline ${args.join(' ')} exited with ${code}:\n${stdout}${stderr}`);
    return stdout;
  }

  return {
    home,
    project,
    bin,
    env,
    spawn,
    run,
    hookline,
    query: async (graphql) => JSON.parse(await hookline('query', graphql)).data,
    /** Whether the project has this file: the proof that a command ran. */
    has: (file) => existsSync(join(project, file)),
    /** Writes a file, by its path from the home. */
    write(file, text, options) {
      mkdirSync(dirname(join(home, file)), { recursive: true });
      writeFileSync(join(home, file), text, options);
    },
    read: (file) => readFileSync(join(home, file), 'utf8'),
    processes: () => processesWithHome(home),
    defer: (cleanUp) => cleanUps.push(cleanUp),
    async [Symbol.asyncDispose]() {
      for (const cleanUp of cleanUps.reverse()) await cleanUp();
      if (existsSync(join(env.HOOKLINE_HOME ?? join(home, '.hookline'), 'run'))) await run(['node', LAUNCHER, 'down']);
      for (const pid of processesWithHome(home)) Bun.spawnSync(['kill', '-KILL', String(pid)], { env });
    },
  };
}
