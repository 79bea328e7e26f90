import type { Command } from 'commander';
import { connect } from '../daemon-client.ts';
import { examples, print } from '../terminal.ts';

export default (command: Command) =>
  command
    .description("Print the owner's bearer token")
    .addHelpText('after', examples('curl -H "Authorization: Bearer $(hookline token)" http://127.0.0.1:8765/status'))
    .action(async () => print((await connect()).info.token));
