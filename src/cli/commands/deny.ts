import type { Command } from 'commander';
import { connect } from '../daemon-client.ts';
import { examples, print } from '../terminal.ts';

const DENY = 'mutation ($id: String!, $reason: String) { deny(id: $id, reason: $reason) { id } }';

export default (command: Command) =>
  command
    .description('Refuse one waiting call')
    .argument('<id>', 'the request, as `hookline approvals` lists it')
    .option('-r, --reason <words>', 'tell the model why')
    .addHelpText('after', examples('hookline deny 7c01d9e2ab --reason "Use the staging database"'))
    .action(async (id: string, { reason }: { reason?: string }) => {
      const { deny } = await (await connect()).query<{ deny: { id: string } }>(DENY, { id, reason });
      await print(`Denied ${deny.id}.`);
    });
