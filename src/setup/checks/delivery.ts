import { hookPlaces } from '../../clients/hook-files.ts';
import { hookCommand } from '../../home/hook-command.ts';
import type { ClientName } from '../../model/client.ts';
import { PROBE } from '../../record/probes.ts';
import { type Check, type Examination, ok, problem, type Verdict } from '../check.ts';
import { runtimeVersion } from '../runtime.ts';

const HOOK_TIMEOUT_MS = 30_000;

async function send(client: ClientName, title: string, { home, env, query }: Examination): Promise<Verdict> {
  const sentAt = Date.now();
  const hook = Bun.spawn([hookPlaces[client].shell, '-c', hookCommand(home, client)], {
    cwd: '/',
    env,
    stdin: Buffer.from(JSON.stringify(PROBE)),
    stderr: 'pipe',
    timeout: HOOK_TIMEOUT_MS,
  });
  const outputs = [hook.stdout, hook.stderr].map((stream) => new Response(stream).text());
  const [code, ...printed] = await Promise.all([hook.exited, ...outputs]);
  const tookMs = Date.now() - sentAt;
  const output = printed.join('').trim().slice(0, 300);
  const repair = 'Run `hookline install`, which repairs the runtime.';
  if (code !== 0 || output)
    return problem(`${title}'s hook exited with ${code}, and printed: ${output || 'nothing'}`, repair);

  const { probeStoredAt } = await query<{ probeStoredAt: string | null }>(
    'query ($client: String!) { probeStoredAt(client: $client) }',
    { client },
  );
  return probeStoredAt && Date.parse(probeStoredAt) >= sentAt
    ? ok(`An event sent through ${title}'s hook command was stored. The hook took ${tookMs} ms.`)
    : problem(
        `An event sent through ${title}'s hook command was not stored.`,
        `${repair} ${home.log} may name the cause.`,
      );
}

export const check: Check = async (examination) => {
  // The runtime and daemon checks report those.
  if (!runtimeVersion(examination.home) || !(await examination.status().catch(() => undefined))) return [];
  const installed = examination.installations.filter(({ events }) => events.length > 0);
  const verdicts = [];
  for (const [client, title] of new Map(installed.map((site) => [site.client, site.title]))) {
    verdicts.push(await send(client, title, examination));
  }
  return verdicts;
};
