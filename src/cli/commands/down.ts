import type { Command } from 'commander';
import { currentHome } from '../../home/home.ts';
import { takeDown } from '../../home/take-down.ts';
import { examples, print } from '../terminal.ts';

export default (command: Command) =>
  command
    .description('Stop the daemon. Hooks go on queueing and guarding, and start no other')
    .addHelpText('after', examples('hookline down'))
    .action(async () => {
      await print((await takeDown(currentHome())) ? 'Hookline has stopped.' : 'Hookline was not running.');
    });
