import type { Command } from 'commander';
import { connect, dataOf, type GraphqlResponse } from '../daemon-client.ts';
import { clientOption } from '../options.ts';
import { examples, print } from '../terminal.ts';

export default (command: Command) =>
  command
    .description('Store one hook payload from standard input')
    .addOption(clientOption('the client whose payload it is').default('claude-code'))
    .addHelpText('after', examples(`echo '{"session_id":"s1","hook_event_name":"Stop"}' | hookline record`))
    .action(async ({ client }: { client: string }) => {
      const body = await Bun.stdin.bytes();
      const response = await (await connect()).request(`/hook?client=${client}`, { method: 'POST', body });
      if (!response.ok) dataOf((await response.json()) as GraphqlResponse<never>);
      if (response.status === 200) await print(await response.text());
    });
