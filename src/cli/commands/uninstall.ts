import type { Command } from 'commander';
import { clientArgument } from '../client-argument.ts';
import { examples } from '../terminal.ts';

export default (command: Command) =>
  command
    .description("Take Hookline's hooks and MCP server out of the clients' settings. The history stays")
    .addArgument(clientArgument())
    .option('--dry-run', 'show the diff and change nothing')
    .addHelpText('after', examples('hookline uninstall', 'hookline uninstall codex'))
    .action(async (client, options) => (await import('../install-hooks.ts')).uninstall(client, options));
