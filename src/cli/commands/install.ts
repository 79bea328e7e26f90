import type { Command } from 'commander';
import { clientArgument } from '../client-argument.ts';
import { examples } from '../terminal.ts';

export default (command: Command) =>
  command
    .description("Add Hookline's hooks to the clients' settings")
    .addArgument(clientArgument())
    .option('--dry-run', 'show the diff and change nothing')
    .option('--mcp', 'also register the MCP server')
    .option('--all-events', 'also the events that slow the client, such as MessageDisplay')
    .option('--no-all-events', 'take those out again')
    .addHelpText('after', examples('hookline install', 'hookline install claude --dry-run'))
    .action(async (client, options) => (await import('../install-hooks.ts')).install(client, options));
