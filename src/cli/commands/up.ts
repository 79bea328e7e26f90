import type { Command } from 'commander';
import { currentHome } from '../../home/home.ts';
import { canAsk } from '../confirm.ts';
import { connect } from '../daemon-client.ts';
import { dashboardLink } from '../dashboard-link.ts';
import { examples, print } from '../terminal.ts';

export default (command: Command) =>
  command
    .description('Start the daemon in the background')
    .addHelpText('after', examples('hookline up'))
    .action(async () => {
      const daemon = await connect(currentHome(), { isAfresh: true });
      const status = await daemon.status();
      await print(`Hookline is running (pid ${status.pid}).`);
      await print(status.url ? `Dashboard: ${await dashboardLink(daemon)}` : (status.webProblem ?? ''));
      if (canAsk()) await (await import('../install-hooks.ts')).offerToInstall();
    });
