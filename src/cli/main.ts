import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Command, CommanderError } from 'commander';
import { codeOf, messageOf } from '../model/problem.ts';
import { COMMAND_GROUPS } from './command-groups.ts';
import { printable } from './terminal.ts';

const COMMANDS = join(import.meta.dir, 'commands');
const WRONG_USAGE = 2;

async function run(args: string[]): Promise<void> {
  const program = new Command('hookline')
    .description('The flight recorder and brake for Claude Code and Codex.')
    .showHelpAfterError('Add --help to see how it is used.')
    .exitOverride();
  const names = readdirSync(COMMANDS)
    .filter((file) => !file.endsWith('.test.ts'))
    .map((file) => basename(file, '.ts'));
  // Only the command that was asked for is loaded. Each file's default export sets up the command of its name.
  const asked = names.filter((name) => name === args[0]);
  if (asked.length === 0) {
    program
      .version((await import('../../package.json')).version)
      .addHelpText('after', '\nStart with:\n  hookline up\n  hookline install');
    // The options would take half of each line, and every command has a help of its own.
    program.configureHelp({ subcommandTerm: (command) => command.name() });
  }
  const ordered = new Set([...Object.values(COMMAND_GROUPS).flat(), ...names.sort()]);
  for (const name of asked.length > 0 ? asked : ordered) {
    const { default: setUp }: { default: (command: Command) => void } = await import(join(COMMANDS, `${name}.ts`));
    const [group = 'Other:'] = Object.entries(COMMAND_GROUPS).find(([, members]) => members.includes(name)) ?? [];
    setUp(program.command(name).helpGroup(group));
  }
  await program.parseAsync(args, { from: 'user' });
}

process.chdir(process.env.HOOKLINE_CWD ?? '.');
try {
  await run(process.argv.slice(2));
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : WRONG_USAGE);
  // The reader of a pipe has seen enough.
  if (codeOf(error) === 'EPIPE') process.exit(0);
  console.error(`hookline: ${printable(messageOf(error))}`);
  process.exitCode = 1;
}
