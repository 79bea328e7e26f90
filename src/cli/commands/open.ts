import type { Command } from 'commander';
import { connect } from '../daemon-client.ts';
import { dashboardLink, showDashboard } from '../dashboard-link.ts';
import { examples, printJson } from '../terminal.ts';

export default (command: Command) =>
  command
    .description('Open the dashboard, signed in')
    .option('--no-browser', 'only print the link')
    .option('--json', 'print the link as JSON, and open nothing')
    .addHelpText('after', examples('hookline open', 'hookline open --no-browser'))
    .action(async ({ browser, json }: { browser: boolean; json?: boolean }) => {
      const daemon = await connect();
      await (json ? printJson({ url: await dashboardLink(daemon) }) : showDashboard(daemon, browser));
    });
