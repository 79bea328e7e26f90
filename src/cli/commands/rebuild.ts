import type { Command } from 'commander';
import { connect } from '../daemon-client.ts';
import { counted, examples, isTerminal, print, printable, printJson } from '../terminal.ts';

interface Rebuilt {
  sessionCount: number;
  redactedItems: number;
  failures: { sessionId: string; reason: string }[];
}

export default (command: Command) =>
  command
    .description("Apply today's redaction rules to the archive, and derive everything from it again")
    .option('--json', 'print JSON')
    .addHelpText('after', examples('hookline rebuild'))
    .action(async ({ json }: { json?: boolean }) => {
      const daemon = await connect();
      // The daemon goes on with its last good settings, which would lack the very rule that was just added.
      (await import('../../home/config.ts')).readConfig(daemon.home);
      if (isTerminal && !json) await print('Rebuilding. Recording goes on meanwhile.');
      const { rebuild } = await daemon.query<{ rebuild: Rebuilt }>(
        'mutation { rebuild { sessionCount redactedItems failures { sessionId reason } } }',
      );
      const { sessionCount, redactedItems, failures } = rebuild;
      if (failures.length > 0) process.exitCode = 1;
      if (json) return printJson(rebuild);
      await print(`Rebuilt ${counted(sessionCount, 'session')}. Redacted more in ${counted(redactedItems, 'item')}.`);
      for (const { sessionId, reason } of failures)
        await print(printable(`Session ${sessionId} was left as it was: ${reason}`));
    });
