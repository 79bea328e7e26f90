import type { Command } from 'commander';
import { connect } from '../daemon-client.ts';
import { examples, print } from '../terminal.ts';

export default (command: Command) =>
  command
    .description("Stop forwarding to the team's server")
    .addHelpText('after', examples('hookline disconnect'))
    .action(async () => {
      const { disconnect: url } = await (await connect()).query<{ disconnect: string | null }>(
        'mutation { disconnect }',
      );
      await print(
        url
          ? `Nothing more goes to ${url}. What was sent stays there: what you forget from now on goes only if you connect again. A stop that came from there holds until you resume.`
          : 'This machine was not connected.',
      );
    });
