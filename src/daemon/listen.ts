import { rmSync } from 'node:fs';
import { createApps } from '../api/app.ts';
import type { Services } from '../api/services.ts';
import type { Environment } from '../home/home.ts';
import { MAX_BODY_BYTES } from '../model/limits.ts';
import { codeOf, messageOf, Problem } from '../model/problem.ts';

const DEFAULT_PORT = 8765;
const EVERY_ADDRESS = new Set(['0.0.0.0', '::']);

function portIn(env: Environment): number {
  const port = Number(env.HOOKLINE_PORT || DEFAULT_PORT);
  if (Number.isInteger(port) && port >= 0 && port < 65536) return port;
  throw new Problem('invalid', `HOOKLINE_PORT must be a number from 0 to 65535, and is "${env.HOOKLINE_PORT}".`);
}

/** Hooks and the CLI use the socket, so recording goes on when the web port cannot be had. */
export function listen(services: Services) {
  const { home, env, meter } = services;
  const { listen: hostname, public_url } = services.config().server;
  const apps = createApps(services);
  const port = portIn(env);
  const options = {
    // Above our own limit, so that the refusal is ours and names its cause.
    maxRequestBodySize: 1024 * MAX_BODY_BYTES,
    // Subscriptions and held calls stay open.
    idleTimeout: 0 as never,
    development: false,
  };
  rmSync(home.socket, { force: true });
  const servers: Bun.Server<undefined>[] = [
    Bun.serve({
      ...options,
      unix: home.socket,
      routes: { '/hook': { POST: meter.timed(apps.hooks.fetch) } },
      fetch: meter.timed(apps.socket.fetch),
    }),
  ];
  let url: string | null = null;
  let webProblem: string | null = null;
  try {
    const web = Bun.serve({ ...options, hostname, port, reusePort: false, fetch: meter.timed(apps.web.fetch) });
    servers.push(web);
    url = EVERY_ADDRESS.has(hostname) ? `http://127.0.0.1:${web.port}` : web.url.origin;
  } catch (error) {
    const cause =
      codeOf(error) === 'EADDRINUSE' ? 'is taken by another program' : `cannot be used (${messageOf(error)})`;
    webProblem = `Port ${port} ${cause}. Recording goes on. For the dashboard, run \`hookline down\`, then \`hookline up\` with another HOOKLINE_PORT.`;
  }
  return {
    url,
    publicUrl: url && public_url ? new URL(public_url).origin : url,
    webProblem,
    close: () => Promise.all(servers.map((server) => server.stop(true))),
  };
}
