import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';

const ENV = { PATH: '/usr/bin:/bin:/usr/sbin:/sbin', LANG: 'C.UTF-8' };
const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;

/** Debian keeps the server's programs off the PATH. */
function program(name: string) {
  const [debians] = [...new Bun.Glob(`/usr/lib/postgresql/*/bin/${name}`).scanSync()].sort().reverse();
  const path = debians ?? Bun.which(name);
  if (!path) throw new Error(`These tests need PostgreSQL 15 or later, and ${name} is not installed.`);
  return path;
}

/** PostgreSQL refuses to run as root. The signal ends it with a test run that is killed. */
const unprivileged = (command: string[]) => [
  ...(isRoot ? ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups', '--pdeathsig=QUIT'] : []),
  ...command,
];

function run(command: string[]) {
  const { success, stdout, stderr } = Bun.spawnSync(command, { env: ENV, cwd: '/' });
  if (!success) throw new Error(`${command.join(' ')} failed:\n${stderr}`);
  return stdout.toString();
}

export function freePort() {
  using probe = Bun.listen({ hostname: '127.0.0.1', port: 0, socket: { data() {} } });
  return probe.port;
}

/** A PostgreSQL of its own on loopback. Unless `durable`, it does not sync, which only a power cut would show. */
export async function startPostgres({ durable = false } = {}) {
  const folder = mkdtempSync('/tmp/hl-postgres-');
  if (isRoot) chownSync(folder, NOBODY, NOBODY);
  const data = join(folder, 'data');
  run(unprivileged([program('initdb'), '--no-sync', '--auth=trust', '--username=hookline', '--encoding=UTF8', data]));
  const port = freePort();
  const urlOf = (database: string) => `postgres://hookline@127.0.0.1:${port}/${database}`;
  const settings = { port, listen_addresses: '127.0.0.1', unix_socket_directories: '', fsync: durable ? 'on' : 'off' };
  const options = Object.entries({ ...settings, max_connections: 200 }).map(([name, value]) => `--${name}=${value}`);
  const psql = (url: string, statement: string) => run([program('psql'), '-XAtq', '-c', statement, url]).trim();
  let server: Bun.Subprocess;
  let databases = 0;

  async function start() {
    const command = unprivileged([program('postgres'), '-D', data, ...options]);
    server = Bun.spawn(command, { env: ENV, cwd: folder, stderr: Bun.file(join(folder, 'log')) });
    server.unref();
    while (await Bun.spawn([program('pg_isready'), '-qd', urlOf('postgres')], { env: ENV }).exited) {
      if (server.exitCode !== null) throw new Error(await Bun.file(join(folder, 'log')).text());
      await Bun.sleep(50);
    }
  }

  /** Without a checkpoint or a goodbye, so that the next start has to recover. */
  async function crash() {
    server.ref();
    server.kill('SIGQUIT');
    await server.exited;
  }

  await start();
  return {
    start,
    crash,
    psql,
    programs: dirname(program('pg_dump')),
    dump: (url: string) => run([program('pg_dump'), url]),
    /** The URL of a new, empty database. */
    createDatabase() {
      const name = `test${++databases}`;
      psql(urlOf('postgres'), `create database ${name}`);
      return urlOf(name);
    },
    async [Symbol.asyncDispose]() {
      await crash();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
