import type { Command } from 'commander';
import type { ClientName } from '../../model/client.ts';
import { eventOption } from '../event-option.ts';
import { hookClientOption } from '../sightings.ts';
import { counted, examples, oneLine, print, printJson, styled } from '../terminal.ts';

export default (command: Command) =>
  command
    .description('Find mistakes in your own hooks, without running them')
    .argument('[path...]', "settings files, scripts or folders (default: both clients' user, project and plugin hooks)")
    .addOption(eventOption('the event that the named scripts are for'))
    .addOption(hookClientOption())
    .option('--json', 'print JSON')
    .addHelpText('after', examples('hookline lint', 'hookline lint --event PostToolUse .claude/hooks/format.py'))
    .action(async (paths: string[], { json, ...only }: { json?: boolean; event?: string; client?: ClientName }) => {
      const { lintHooks } = await import('../../contract/lint/lint-hooks.ts');
      const report = lintHooks(paths, { ...only, cwd: process.cwd(), env: process.env });
      const { files, findings } = report;
      const lines = findings.map(
        ({ file, line, rule, message, fix }) =>
          `${styled('bold', `${oneLine(file)}:${line}`)}: ${oneLine(message)} ${styled('dim', `[${rule}]`)}\n  Fix: ${oneLine(fix)}`,
      );
      const summary =
        files.length === 0
          ? 'No hook settings or scripts were found.'
          : `${counted(findings.length, 'finding')} in ${counted(files.length, 'file')}.`;
      await (json ? printJson(report) : print([...lines, summary].join('\n')));
      if (findings.length > 0) process.exitCode = 1;
    });
