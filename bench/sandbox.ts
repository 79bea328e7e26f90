import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { clientOf } from '../src/cli/daemon-client.ts';
import { readDaemonInfo } from '../src/home/daemon-info.ts';
import { homeAt } from '../src/home/home.ts';
import { takeDown } from '../src/home/take-down.ts';

export const NODE = Bun.which('node') ?? 'node';
const LAUNCHER = join(import.meta.dir, '../bin/hookline.js');
const CLOCK_TICK_MS = 10;

/** A throwaway home, and an environment that inherits nothing. Disposal ends its daemon. */
export function openSandbox(home: string, settings: Record<string, string> = {}) {
  mkdirSync(home, { recursive: true });
  const env = { PATH: '/usr/bin:/bin', HOOKLINE_PORT: '0', ...settings, HOME: home };
  const paths = homeAt(join(home, '.hookline'));

  /** Runs a program to its end. Throws unless it succeeds. */
  function run(command: string[], input?: string | Uint8Array) {
    const start = performance.now();
    const stdin = input === undefined ? 'ignore' : Buffer.from(input);
    const { exitCode, stdout, stderr, resourceUsage } = Bun.spawnSync(command, { env, cwd: home, stdin });
    const ms = performance.now() - start;
    if (exitCode !== 0) throw new Error(`${command.join(' ')} exited with ${exitCode}: ${stdout}${stderr}`);
    return {
      stdout: stdout.toString(),
      ms,
      cpuMs: Number(resourceUsage.cpuTime.total) / 1000,
    };
  }

  function daemon() {
    const info = readDaemonInfo(paths);
    if (!info) throw new Error(`No daemon runs in ${home}.`);
    return clientOf(paths, info);
  }

  return {
    home,
    env,
    paths,
    run,
    /** `.query(graphql, variables)`, `.request(path)` and `.info`, over the socket. */
    daemon,
    command: (...args: string[]) => [NODE, LAUNCHER, ...args],
    hookline: (...args: string[]) => run([NODE, LAUNCHER, ...args]),
    /** Resolves when all is stored and searchable. */
    async drained(): Promise<void> {
      const client = daemon();
      while ((await client.status()).backlog > 0) await Bun.sleep(20);
    },
    /** The daemon's memory and CPU so far, from Linux's /proc. */
    resources() {
      const { pid } = daemon().info;
      const status = readFileSync(`/proc/${pid}/status`, 'utf8');
      const megabytes = (name: string) => (Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)?.[1]) * 1024) / 1e6;
      const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
      return {
        memoryMb: megabytes('VmRSS'),
        peakMb: megabytes('VmHWM'),
        cpuMs: (Number(fields[11]) + Number(fields[12])) * CLOCK_TICK_MS,
      };
    },
    dataBytes: () =>
      [...new Bun.Glob('**').scanSync({ cwd: paths.data, absolute: true })].reduce(
        (sum, file) => sum + statSync(file).size,
        0,
      ),
    async [Symbol.asyncDispose]() {
      await takeDown(paths);
    },
  };
}
export type Sandbox = ReturnType<typeof openSandbox>;
