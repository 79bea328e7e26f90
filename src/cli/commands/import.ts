import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { Problem } from '../../model/problem.ts';
import { isHookLog } from '../../record/hook-log.ts';
import { connect } from '../daemon-client.ts';
import { type HookLogImport, importHookLog } from '../import-hook-log.ts';
import { type ImportReport, importTranscripts } from '../import-transcripts.ts';
import { counted, examples, oneLine, print, printJson } from '../terminal.ts';

const MAX_LINES_SHOWN = 20;

function warn(lines: string[], rest: string): void {
  for (const line of lines.slice(0, MAX_LINES_SHOWN)) console.error(oneLine(line));
  if (lines.length > MAX_LINES_SHOWN) console.error(`… and ${lines.length - MAX_LINES_SHOWN} more; ${rest}.`);
}

async function show({ files, sessions, unrecognised, damagedLines, failures }: ImportReport): Promise<void> {
  warn(
    damagedLines.map(({ file, line, reason }) => `${file}:${line}: skipped a damaged line (${reason})`),
    'see hookline.log',
  );
  warn(
    failures.map(({ file, reason }) => `${file}: ${reason}`),
    '--json lists them',
  );
  const imported = files > 0 ? `${counted(files, 'file')} imported and searchable.` : 'No transcripts imported.';
  const passed =
    unrecognised.length > 0 ? ` Passed over ${counted(unrecognised.length, 'file')} with no session in it.` : '';
  await print(`${imported}${passed} Hookline holds ${counted(sessions, 'session')}.`);
}

async function showLogs(logs: HookLogImport[]): Promise<void> {
  for (const { file, events, stored, damage, damagedLines } of logs) {
    for (const line of damage) console.error(oneLine(line));
    const skipped = damagedLines > 0 ? `, ${counted(damagedLines, 'line')} skipped` : '';
    await print(`${oneLine(file)}: ${counted(events, 'hook event')}, ${stored.toLocaleString('en')} new${skipped}.`);
  }
}

export default (command: Command) =>
  command
    .description(
      'Read transcripts or hook logs, and return when they are searchable. It can be interrupted and run again',
    )
    .argument('[path...]', "files or folders; by default the clients' own")
    .option('--json', 'print the result as JSON')
    .addHelpText('after', examples('hookline import', 'hookline import ~/old-laptop/.claude'))
    .action(async (given: string[], { json }: { json?: boolean }) => {
      const paths = given.map((path) => resolve(path));
      const missing = paths.find((path) => !existsSync(path));
      if (missing) throw new Problem('not_found', `There is no file or folder ${missing}.`);
      const daemon = await connect();
      const hookLogs: HookLogImport[] = [];
      for (const path of paths) if (await isHookLog(path)) hookLogs.push(await importHookLog(daemon, path));
      if (!json) await showLogs(hookLogs);
      const others = paths.filter((path) => !hookLogs.some(({ file }) => file === path));
      if (hookLogs.length > 0 && others.length === 0) return json ? printJson({ hookLogs }) : undefined;
      const report = await importTranscripts(daemon, others);
      // In a folder other files are to be expected. A file that was asked for by name is not.
      for (const file of report.unrecognised.filter((path) => paths.includes(path))) {
        report.failures.push({ file, reason: 'no line in it names a Claude Code or Codex session' });
      }
      report.unrecognised = report.unrecognised.filter((path) => !paths.includes(path));
      await (json ? printJson({ ...report, hookLogs }) : show(report));
      if (report.failures.length > 0) process.exitCode = 1;
    });
