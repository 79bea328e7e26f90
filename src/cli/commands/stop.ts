import type { Command } from 'commander';
import { controlCommand } from '../control-command.ts';
import { examples } from '../terminal.ts';

export default (command: Command) =>
  controlCommand(command, 'stop')
    .description('Deny every further call and prompt of a session, a subagent, a project or everything')
    .option('--kill', "also end the client's process, if it serves no other session")
    .addHelpText('after', examples('hookline stop 4f2a91c0', 'hookline stop --project .', 'hookline stop --all'));
