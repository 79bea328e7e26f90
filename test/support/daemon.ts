import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { homeAt } from '../../src/home/home.ts';
import { openDesk } from './desk.ts';

const ROOT = join(import.meta.dir, '../..');

/** A desk with what tests of the daemon need. Nothing is started yet. */
export function openHookline(options = {}) {
  const desk = openDesk(options);
  const paths = homeAt(desk.env.HOOKLINE_HOME ?? join(desk.home, '.hookline'));
  const info = () => JSON.parse(readFileSync(paths.daemonInfo, 'utf8'));

  /** A replica takes no request to its web port for one from its own machine, so the owner's go to its socket. */
  const route = (path, headers) =>
    desk.env.HOOKLINE_DATABASE_URL &&
    /^\/(hook|graphql)/.test(path) &&
    !Object.keys(headers ?? {}).some((name) => /^(authorization|cookie|origin|host)$/i.test(name))
      ? { unix: paths.socket }
      : {};

  /** A request to the web port, with the owner's token unless `headers` has another. */
  const request = (path, { headers, ...init } = {}) =>
    fetch(info().url + path, {
      ...route(path, headers),
      ...init,
      headers: { authorization: `Bearer ${info().token}`, ...headers },
    });

  /** The whole GraphQL response. */
  async function execute(query, variables, headers = {}) {
    const body = JSON.stringify({ query, variables });
    return (
      await request('/graphql', { method: 'POST', body, headers: { 'content-type': 'application/json', ...headers } })
    ).json();
  }

  return Object.assign(desk, {
    paths,
    info,
    request,
    execute,
    /** The data of a GraphQL response over HTTP. Throws on any error. */
    async graphql(query, variables, headers) {
      const { data, errors } = await execute(query, variables, headers);
      if (errors) throw new Error(JSON.stringify(errors));
      return data;
    },
    /** `POST /hook`. Throws unless the event is taken; returns the decision, if there is one. */
    async post(payload, { client = 'claude-code', id, at, headers } = {}) {
      const response = await request(`/hook?client=${client}`, {
        method: 'POST',
        body: typeof payload === 'string' ? payload : JSON.stringify(payload),
        headers: { ...(id && { 'x-hookline-event-id': id }), ...(at && { 'x-hookline-time': String(at) }), ...headers },
      });
      if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
      return response.status === 200 ? response.json() : undefined;
    },
    /** Runs the real hook process, as an installed command does. */
    hook(payload, { client = 'claude-code', env } = {}) {
      const input = typeof payload === 'string' ? payload : JSON.stringify(payload);
      return desk.run([process.execPath, '--no-env-file', join(ROOT, 'src/hook/main.ts'), client, paths.root], {
        input,
        env,
        cwd: ROOT,
      });
    },
  });
}

/** The same, with the daemon up. `config` is the text of `config.toml`. */
export async function startHookline({ config, ...options } = {}) {
  const hookline = openHookline(options);
  if (config) hookline.write('.hookline/config.toml', config);
  await hookline.hookline('up');
  return hookline;
}

/** The files under a folder whose bytes hold this text. */
export const filesHolding = (folder, text) =>
  [...new Bun.Glob('**').scanSync({ cwd: folder, dot: true })].filter((file) => {
    try {
      return readFileSync(join(folder, file)).includes(text);
    } catch (error) {
      // Journal and queue files come and go.
      if (error.code === 'ENOENT') return false;
      throw error;
    }
  });
