import type { Command } from 'commander';
import { runNotify } from '../../guard/notify-command.ts';
import { currentHome } from '../../home/home.ts';
import { Problem } from '../../model/problem.ts';
import { examples, print } from '../terminal.ts';

export default (command: Command) =>
  command
    .description('Run the notify command of config.toml once, as the daemon would, to see that it works')
    .addHelpText('after', examples('hookline notify'))
    .action(async () => {
      const [{ readConfig }, { savedEnvironment }] = await Promise.all([
        import('../../home/config.ts'),
        import('../../home/spawn-daemon.ts'),
      ]);
      const home = currentHome();
      const { notify } = readConfig(home);
      if (!notify)
        throw new Problem(
          'not_found',
          `${home.config} has no notify command. Add one at its top, such as: notify = 'notify-send Hookline "$HOOKLINE_MESSAGE"'`,
        );
      const failure = await runNotify(
        notify,
        { event: 'test', message: 'Notifications work.' },
        savedEnvironment(home),
      );
      if (failure) throw new Problem('invalid', failure);
      await print('The notify command ran.');
    });
