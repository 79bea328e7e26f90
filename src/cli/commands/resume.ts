import type { Command } from 'commander';
import { controlCommand } from '../control-command.ts';
import { examples } from '../terminal.ts';

export default (command: Command) =>
  controlCommand(command, 'resume')
    .description('Lift a stop, a pause or a reached limit')
    .option('-m, --message <words>', 'tell the model this at its next call or prompt')
    .addHelpText(
      'after',
      examples('hookline resume 4f2a91c0 --message "Leave the migrations alone"', 'hookline resume --all'),
    );
