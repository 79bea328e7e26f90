import { type Command, Option } from 'commander';
import { sessionClientNamed } from '../../model/client.ts';
import { parsedBy } from '../options.ts';
import { examples } from '../terminal.ts';

export default (command: Command) =>
  command
    .description('Serve MCP over stdio. HOOKLINE_THREADS_KEY holds the keys to other threads')
    .addOption(
      new Option('--client <name>', 'who connects: claude-code, codex or bridge')
        .default('bridge')
        .argParser(parsedBy(sessionClientNamed)),
    )
    .option('--session <id>', 'the current thread')
    .addHelpText('after', examples('hookline mcp --client codex', 'hookline mcp --client bridge --session 3f9a6c'))
    .action(async (options) => (await import('../mcp-stdio.ts')).serveOverStdio(options));
