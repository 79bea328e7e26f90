import type { Command } from 'commander';
import { connect } from '../daemon-client.ts';
import { table } from '../table.ts';
import { examples, print, printable, printJson } from '../terminal.ts';

interface Share {
  sessionId: string;
  reader: string;
  expiresAt: string;
}

async function list(json?: boolean): Promise<void> {
  const { shares } = await (await connect()).query<{ shares: Share[] }>('{ shares { sessionId reader expiresAt } }');
  if (json) return printJson(shares);
  if (shares.length === 0) return print('You share no session.');
  await print(
    table(shares, [
      { title: 'SESSION', text: ({ sessionId }) => sessionId },
      { title: 'WITH', text: ({ reader }) => reader },
      { title: 'UNTIL', text: ({ expiresAt }) => new Date(expiresAt).toLocaleDateString('sv') },
    ]),
  );
}

async function run(
  sessionId: string | undefined,
  reader: string | undefined,
  options: { revoke?: boolean; json?: boolean },
  command: Command,
) {
  if (sessionId === undefined) return list(options.json);
  if (reader === undefined) return command.error('error: name the admin too');
  const field = options.revoke ? 'unshareSession' : 'shareSession';
  const { done } = await (await connect()).query<{ done: unknown }>(
    `mutation ($sessionId: String!, $reader: String!) {
      done: ${field}(sessionId: $sessionId, reader: $reader) ${options.revoke ? '' : '{ reader }'} }`,
    { sessionId, reader },
  );
  const revoked = done ? 'can no longer read it' : 'could not read it';
  await print(`${printable(reader)} ${options.revoke ? revoked : 'can read what the server has of it, for 30 days'}.`);
}

export default (command: Command) =>
  command
    .description("Let an admin of your team read a session's content, or list what you share")
    .argument('[session]')
    .argument('[admin]', "the admin's user name")
    .option('--revoke', 'take it back')
    .option('--json', 'print the list as JSON')
    .addHelpText('after', examples('hookline share 4f2a grace', 'hookline share 4f2a grace --revoke'))
    .action(run);
