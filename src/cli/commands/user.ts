import type { Command } from 'commander';
import { Problem } from '../../model/problem.ts';
import { canAsk, confirm } from '../confirm.ts';
import { connect } from '../daemon-client.ts';
import { table } from '../table.ts';
import { examples, print, printable, printJson } from '../terminal.ts';

async function add(name: string, { admin }: { admin?: boolean }): Promise<void> {
  const { addUser } = await (await connect()).query<{ addUser: { token: string } }>(
    'mutation ($name: String!, $role: Role) { addUser(name: $name, role: $role) { token } }',
    { name, role: admin ? 'ADMIN' : 'MEMBER' },
  );
  await print(addUser.token);
}

async function token(name: string): Promise<void> {
  const { createUserToken } = await (await connect()).query<{ createUserToken: { token: string } }>(
    'mutation ($name: String!) { createUserToken(name: $name) { token } }',
    { name },
  );
  await print(createUserToken.token);
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const { users, machines } = await (await connect()).query<{
    users: { name: string; role: string }[];
    machines: { owner: string; name: string }[];
  }>('{ users { name role } machines { owner name } }');
  const byOwner = Map.groupBy(machines, ({ owner }) => owner);
  const rows = users.map(({ name, role }) => ({
    name,
    role: role.toLowerCase(),
    machines: [...new Set(byOwner.get(name)?.map((machine) => machine.name))],
  }));
  if (json) return printJson(rows);
  await print(
    table(rows, [
      { title: 'NAME', text: ({ name }) => name },
      { title: 'ROLE', text: ({ role }) => role },
      { title: 'MACHINES', text: (row) => row.machines.join(', '), shrinks: true },
    ]),
  );
}

async function remove(name: string, { yes }: { yes?: boolean }): Promise<void> {
  const question = `Nobody can then read or forget the content of ${printable(name)}'s sessions. Remove this user for good?`;
  if (!yes && canAsk() && !(await confirm(question))) throw new Problem('invalid', 'Nobody was removed.');
  await (await connect()).query('mutation ($name: String!) { removeUser(name: $name) { name } }', { name });
  await print(`${printable(name)} is removed, and their tokens no longer work. Their sessions stay in the record.`);
}

export default (command: Command) => {
  command.description("Manage a team server's users").addHelpText('after', examples('hookline user add ada'));
  command
    .command('add <name>')
    .description('Add a user, and print their token')
    .option('--admin', "also sees everyone's totals and metadata, and can stop any session")
    .addHelpText('after', examples('hookline user add ada', 'hookline user add grace --admin'))
    .action(add);
  command
    .command('list')
    .description('List the users and their machines')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('hookline user list'))
    .action(list);
  command
    .command('token <name>')
    .description('Print one more token for a user')
    .addHelpText('after', examples('hookline user token ada'))
    .action(token);
  command
    .command('remove <name>')
    .description("End a user's tokens and grants. Their sessions stay in the record")
    .option('--yes', 'do not ask')
    .addHelpText('after', examples('hookline user remove ada'))
    .action(remove);
};
