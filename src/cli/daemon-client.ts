import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../package.json';
import type { Status } from '../api/services.ts';
import { type DaemonInfo, daemonAnswers, endDaemon, readDaemonInfo } from '../home/daemon-info.ts';
import { currentHome, type Home } from '../home/home.ts';
import { Problem } from '../model/problem.ts';

export interface GraphqlResponse<Data> {
  data?: Data;
  errors?: { message: string }[];
}

const ANSWER_WITHIN_MS = 2000;
const MAX_TIMES_OVERTAKEN = 10;

const isOlder = (info: DaemonInfo) => Bun.semver.order(info.version, version) < 0;

/** `replaced` is ended only once the new runtime is in place, so that no hook can start the old code again. */
async function startDaemon(home: Home, replaced?: DaemonInfo, isAfresh = false): Promise<DaemonInfo> {
  const { installRuntime, runtimeVersion } = await import('../setup/runtime.ts');
  if (runtimeVersion(home)) await installRuntime(home);
  if (replaced) await endDaemon(replaced);
  const { readStartFailure, savedEnvironment, saveEnvironment, spawnDaemon } = await import('../home/spawn-daemon.ts');
  saveEnvironment(home, { ...(!isAfresh && savedEnvironment(home)), ...process.env });
  for (const file of [home.downMarker, home.startFailure]) rmSync(file, { force: true });
  let daemon = spawnDaemon(home, process.env.HOOKLINE_KEY);
  let overtaken = 0;
  for (let hasEnded = false; !hasEnded; await Bun.sleep(10)) {
    hasEnded = daemon.exitCode !== null || daemon.signalCode !== null;
    const info = readDaemonInfo(home);
    if (!info || !(await daemonAnswers(home, ANSWER_WITHIN_MS))) continue;
    if (!isOlder(info)) return info;
    // A hook of the old version was quicker to start one. Ours has then given way.
    await endDaemon(info);
    if (++overtaken > MAX_TIMES_OVERTAKEN) break;
    [daemon, hasEnded] = [spawnDaemon(home, process.env.HOOKLINE_KEY), false];
  }
  throw new Problem('unavailable', readStartFailure(home)?.message ?? `The daemon did not start. See ${home.log}.`);
}

export function dataOf<Data>({ data, errors }: GraphqlResponse<Data>): Data {
  if (errors?.[0] || !data) throw new Problem('invalid', errors?.[0]?.message ?? 'The daemon sent no data.');
  return data;
}

/** Talks to a daemon that is known to run. */
export function clientOf(home: Home, info: DaemonInfo) {
  const request = (path: string, init: RequestInit & { headers?: Record<string, string> } = {}) =>
    fetch(`http://hookline${path}`, {
      ...init,
      unix: home.socket,
      headers: { ...init.headers, authorization: `Bearer ${info.token}` },
      // An import or a subscription can be silent for longer than fetch would wait.
      timeout: false,
    } as RequestInit);
  const post = (query: string, variables: unknown, accept: string) =>
    request('/graphql', {
      method: 'POST',
      headers: { 'content-type': 'application/json', accept },
      body: JSON.stringify({ query, variables }),
    });
  const execute = async <Data>(query: string, variables?: unknown) =>
    (await (await post(query, variables, 'application/json')).json()) as GraphqlResponse<Data>;

  return {
    home,
    info,
    request,
    status: async () => (await (await request('/status')).json()) as Status,
    /** The whole response, errors included. */
    execute,
    /** The data; the first error is thrown. */
    query: async <Data>(query: string, variables?: unknown): Promise<Data> =>
      dataOf(await execute<Data>(query, variables)),
    /** Resolves once the subscription is open. The messages end when the daemon does. */
    async subscribe<Data>(query: string, variables?: unknown): Promise<AsyncIterable<Data>> {
      const response = await post(query, variables, 'text/event-stream');
      const { EventSourceParserStream } = await import('eventsource-parser/stream');
      const events = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      return (async function* () {
        for await (const { data } of events ?? []) if (data) yield dataOf<Data>(JSON.parse(data));
      })();
    },
  };
}
export type DaemonClient = ReturnType<typeof clientOf>;

/**
 * Starts the daemon if none answers, or if the one that runs is of an older version. It keeps the saved settings that
 * this shell does not name, so that a report from another terminal moves no port, store or folder; `isAfresh` drops them.
 */
export async function connect(home = currentHome(), { isAfresh = false } = {}): Promise<DaemonClient> {
  const info = readDaemonInfo(home);
  if (info && isOlder(info)) return clientOf(home, await startDaemon(home, info));
  return clientOf(
    home,
    info && (await daemonAnswers(home, ANSWER_WITHIN_MS)) ? info : await startDaemon(home, undefined, isAfresh),
  );
}

/** After `install`. A `serve` of this version is left alone: a person or a service manager looks after it. */
export async function moveDaemonToRuntime(home: Home): Promise<void> {
  const { DAEMON_ENTRY, daemonCode } = await import('../home/spawn-daemon.ts');
  const info = readDaemonInfo(home);
  const isElsewhere = info?.entry.endsWith(DAEMON_ENTRY) && info.entry !== join(daemonCode(home).root, DAEMON_ENTRY);
  if (info && (isElsewhere || isOlder(info))) await startDaemon(home, info);
}
