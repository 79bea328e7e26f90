import type { Command } from 'commander';
import { connect } from '../daemon-client.ts';
import { examples, print } from '../terminal.ts';

const APPROVE = 'mutation ($id: String!) { approve(id: $id) { id waiting } }';

export default (command: Command) =>
  command
    .description('Let one waiting call through')
    .argument('<id>', 'the request, as `hookline approvals` lists it')
    .addHelpText('after', examples('hookline approve 7c01d9e2ab'))
    .action(async (id: string) => {
      const { approve } = await (await connect()).query<{ approve: { id: string; waiting: boolean } }>(APPROVE, { id });
      await print(`Approved ${approve.id}.${approve.waiting ? '' : ' Tell the agent to make the same call again.'}`);
    });
