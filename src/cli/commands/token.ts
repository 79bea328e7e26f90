import { type Command, Option } from 'commander';
import { sessionClientNamed } from '../../model/client.ts';
import { connect } from '../daemon-client.ts';
import { idArgument } from '../id-argument.ts';
import { parsedBy } from '../options.ts';
import { table } from '../table.ts';
import { examples, print, printJson } from '../terminal.ts';

interface Token {
  id: number;
  name: string | null;
  kind: string;
  createdAt: string;
}

async function create(options: { client: string; name?: string }): Promise<void> {
  const { createToken } = await (await connect()).query<{ createToken: { secret: string } }>(
    'mutation ($client: String!, $name: String) { createToken(client: $client, name: $name) { secret } }',
    options,
  );
  await print(createToken.secret);
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const { tokens } = await (await connect()).query<{ tokens: Token[] }>(
    '{ tokens { id name kind createdAt expiresAt } }',
  );
  if (json) return printJson(tokens);
  if (tokens.length === 0) return print('No tokens. `hookline token create` makes one.');
  await print(
    table(tokens, [
      { title: 'ID', text: ({ id }) => String(id), right: true },
      { title: 'KIND', text: ({ kind }) => kind },
      { title: 'MADE', text: ({ createdAt }) => new Date(createdAt).toLocaleDateString('sv') },
      { title: 'NAME', text: ({ name }) => name ?? '', shrinks: true },
    ]),
  );
}

async function revoke(id: number): Promise<void> {
  await (await connect()).query('mutation ($id: Int!) { revokeToken(id: $id) { id } }', { id });
  await print(`Token ${id} is revoked.`);
}

export default (command: Command) => {
  command
    .description("Print the owner's bearer token, or manage narrower ones")
    .addHelpText('after', examples('curl -H "Authorization: Bearer $(hookline token)" http://127.0.0.1:8765/status'))
    .action(async () => print((await connect()).info.token));
  command
    .command('create')
    .description('Print a new token for an agent or a bridge. It reaches only the sessions that it starts')
    .addOption(
      new Option('--client <name>', 'claude-code, codex or bridge')
        .default('bridge')
        .argParser(parsedBy(sessionClientNamed)),
    )
    .option('--name <text>', 'what it is for')
    .addHelpText('after', examples('hookline token create --client bridge --name "editor plugin"'))
    .action(create);
  command
    .command('list')
    .description('List the tokens that are in force')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('hookline token list'))
    .action(list);
  command
    .command('revoke')
    .description('End a token at once')
    .addArgument(idArgument('hookline token list'))
    .addHelpText('after', examples('hookline token revoke 3'))
    .action(revoke);
};
