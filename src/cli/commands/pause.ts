import type { Command } from 'commander';
import { controlCommand } from '../control-command.ts';
import { examples } from '../terminal.ts';

export default (command: Command) =>
  controlCommand(command, 'pause')
    .description('Make the next call wait until you resume')
    .addHelpText('after', examples('hookline pause 4f2a91c0', 'hookline pause --all'));
