import { existsSync, realpathSync } from 'node:fs';
import type { Command } from 'commander';
import { projectOf } from '../../home/project.ts';
import { connect } from '../daemon-client.ts';
import { idArgument } from '../id-argument.ts';
import { limitOption } from '../options.ts';
import { table } from '../table.ts';
import { examples, print, printable, printJson } from '../terminal.ts';

interface Grant {
  id: number;
  name: string | null;
  sessionId: string | null;
  project: string | null;
  status: string;
  expiresAt: string;
  readCount: number;
}
interface GrantRead {
  at: string;
  grantId: number;
  tool: string;
  sessionId: string | null;
  results: number;
  readerClient: string;
  readerSessionId: string | null;
}

const GRANT = 'id name sessionId project status createdAt expiresAt revokedAt readCount lastReadAt';
const OFF = 'Agent access is off, so no key works. `hookline access on` turns it on.';

const localTime = (time: string) => new Date(time).toLocaleString('sv').slice(0, 16);
const coverOf = ({ sessionId, project }: Grant) => (sessionId ? `thread ${sessionId}` : `every thread of ${project}`);

async function list({ json }: { json?: boolean }): Promise<void> {
  const data = await (await connect()).query<{ agentAccess: boolean; grants: Grant[] }>(
    `{ agentAccess grants { ${GRANT} } }`,
  );
  if (json) return printJson(data);
  await print(data.agentAccess ? 'Agent access is on.' : OFF);
  if (data.grants.length === 0) return print('No grants. `hookline access grant SESSION` issues a key.');
  await print(
    table(data.grants, [
      { title: 'ID', text: ({ id }) => String(id), right: true },
      { title: 'STATUS', text: ({ status }) => status.toLowerCase() },
      { title: 'UNTIL', text: ({ expiresAt }) => localTime(expiresAt) },
      { title: 'READS', text: ({ readCount }) => String(readCount), right: true },
      { title: 'COVERS', text: coverOf, shrinks: true },
      { title: 'NAME', text: ({ name }) => name ?? '', shrinks: true },
    ]),
  );
}

async function turn(enabled: boolean): Promise<void> {
  await (await connect()).query('mutation ($enabled: Boolean!) { setAgentAccess(enabled: $enabled) }', { enabled });
  await print(enabled ? 'Agent access is on. Clients see the threads tools when they next connect.' : OFF);
}

async function grant(sessionId: string | undefined, options: { project?: string; name?: string }, command: Command) {
  if (!sessionId === !options.project) command.error('error: name a session or --project, and not both');
  if (options.project && !existsSync(options.project)) command.error(`error: there is no folder ${options.project}`);
  const daemon = await connect();
  const { grantAccess } = await daemon.query<{ grantAccess: { key: string; grant: Grant } }>(
    `mutation ($sessionId: String, $project: String, $name: String) {
      grantAccess(sessionId: $sessionId, project: $project, name: $name) { key grant { ${GRANT} } } }`,
    { sessionId, name: options.name, project: options.project && projectOf(realpathSync(options.project)) },
  );
  await print(grantAccess.key);
  const { id, expiresAt } = grantAccess.grant;
  const { agentAccess } = await daemon.query<{ agentAccess: boolean }>('{ agentAccess }');
  const summary = `Grant ${id} covers ${coverOf(grantAccess.grant)} until ${localTime(expiresAt)}. Its key is not shown again.`;
  process.stderr.write(printable(`${summary}\n${agentAccess ? '' : `${OFF}\n`}`));
}

async function revoke(id: number): Promise<void> {
  await (await connect()).query('mutation ($id: Int!) { revokeGrant(id: $id) { id } }', { id });
  await print(`Grant ${id} is revoked.`);
}

async function log({ json, limit }: { json?: boolean; limit: number }): Promise<void> {
  const { grantReads } = await (await connect()).query<{ grantReads: GrantRead[] }>(
    'query ($limit: Int) { grantReads(limit: $limit) { at grantId tool sessionId results reader readerClient readerSessionId } }',
    { limit },
  );
  if (json) return printJson(grantReads);
  if (grantReads.length === 0) return print('No agent has read with a key.');
  await print(
    table(grantReads, [
      { title: 'TIME', text: ({ at }) => localTime(at) },
      { title: 'GRANT', text: ({ grantId }) => String(grantId), right: true },
      { title: 'TOOL', text: ({ tool }) => tool },
      { title: 'THREAD', text: ({ sessionId }) => sessionId ?? '', shrinks: true },
      { title: 'RESULTS', text: ({ results }) => String(results), right: true },
      { title: 'BY', text: (read) => `${read.readerClient} ${read.readerSessionId ?? ''}`, shrinks: true },
    ]),
  );
}

export default (command: Command) => {
  const verb = (name: string, description: string, ...lines: string[]) =>
    command
      .command(name, { isDefault: name === 'list' })
      .description(description)
      .addHelpText('after', examples(...(lines.length > 0 ? lines : [`hookline access ${name}`])));
  command
    .description('Let agents read other threads over MCP')
    .addHelpText(
      'after',
      examples('hookline access on', 'HOOKLINE_THREADS_KEY=$(hookline access grant --project .) claude'),
    );
  verb('list', 'Show whether agent access is on, and the grants').option('--json', 'print JSON').action(list);
  verb('on', 'Offer the threads tools to agents').action(() => turn(true));
  verb('off', 'Take the threads tools away, and suspend every key').action(() => turn(false));
  verb(
    'grant',
    'Print a key that is valid for 30 days',
    'hookline access grant 3f9a',
    'hookline access grant --project .',
  )
    .argument('[session]', 'the one thread that it covers')
    .option('--project <path>', "all of this project's threads, later ones included")
    .option('--name <text>', 'what it is for')
    .action(grant);
  verb('revoke', 'End a key at once', 'hookline access revoke 3')
    .addArgument(idArgument('hookline access list'))
    .action(revoke);
  verb('log', 'Show what agents read with the keys')
    .addOption(limitOption(50))
    .option('--json', 'print JSON')
    .action(log);
};
