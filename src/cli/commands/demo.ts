import type { Command } from 'commander';
import { messageOf } from '../../model/problem.ts';
import { showDashboard } from '../dashboard-link.ts';
import { examples, print } from '../terminal.ts';

export default (command: Command) =>
  command
    .description('Try the dashboard on sample sessions, in a throwaway home')
    .option('--port <port>', 'by default any free one')
    .option('--no-browser', 'only print the link')
    .addHelpText('after', examples('hookline demo'))
    .action(async ({ port = '0', browser }: { port?: string; browser: boolean }) => {
      const { runDemo } = await import('../demo/run-demo.ts');
      await runDemo(port, async (daemon) => {
        await print('The demo is running, with simulated agents. Ctrl-C ends it and removes its data.');
        await showDashboard(daemon, browser);
      }).catch((error) => {
        console.error(`hookline: ${messageOf(error)}`);
        process.exitCode = 1;
      });
      // The simulated agents would go on for ever.
      process.exit();
    });
