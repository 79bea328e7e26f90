import { rmSync } from 'node:fs';
import type { Command } from 'commander';
import { currentHome } from '../../home/home.ts';
import { saveEnvironment } from '../../home/spawn-daemon.ts';
import { Problem } from '../../model/problem.ts';
import { examples } from '../terminal.ts';

export default (command: Command) =>
  command
    .description('Run the daemon in the foreground')
    .addHelpText('after', examples('HOOKLINE_PORT=9000 hookline serve'))
    .action(async () => {
      const { runDaemon } = await import('../../daemon/run-daemon.ts');
      const home = currentHome();
      const hasRun = await runDaemon(home, process.env, {
        onReady({ url, webProblem }) {
          saveEnvironment(home, process.env);
          rmSync(home.downMarker, { force: true });
          console.log(url ? `Hookline is listening on ${url}` : webProblem);
        },
      });
      if (!hasRun)
        throw new Problem('conflict', `A daemon is running for ${home.root} already. \`hookline down\` stops it.`);
      process.exit(0);
    });
