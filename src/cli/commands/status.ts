import type { Command } from 'commander';
import { readDaemonInfo } from '../../home/daemon-info.ts';
import { currentHome, type Home } from '../../home/home.ts';
import { clientOf } from '../daemon-client.ts';
import { examples, printJson } from '../terminal.ts';

const ANSWER_WITHIN_MS = 5000;

async function statusWithoutDaemon(home: Home, silentPid?: number) {
  const [{ waitingFiles }, { readStartFailure }] = await Promise.all([
    import('../../record/queue.ts'),
    import('../../home/spawn-daemon.ts'),
  ]);
  const problem = silentPid
    ? `The daemon (pid ${silentPid}) does not answer. \`hookline up\` replaces it.`
    : readStartFailure(home)?.message;
  return {
    running: false,
    pid: null,
    url: null,
    socket: home.socket,
    backlog: waitingFiles(home.queue).length,
    problem: problem ?? null,
  };
}

export default (command: Command) =>
  command
    .description('Print whether the daemon runs, and what it has yet to store, as JSON. Starts nothing')
    .option('--json', 'print JSON, as it always does')
    .addHelpText('after', examples('hookline status'))
    .action(async () => {
      const home = currentHome();
      const info = readDaemonInfo(home);
      const asked = info && clientOf(home, info).request('/status', { signal: AbortSignal.timeout(ANSWER_WITHIN_MS) });
      const response = await asked?.catch(() => undefined);
      await printJson(response?.ok ? await response.json() : await statusWithoutDaemon(home, info?.pid));
    });
