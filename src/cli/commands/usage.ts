import { type Command, Option } from 'commander';
import { timeZoneNamed } from '../../model/time-zone.ts';
import { connect } from '../daemon-client.ts';
import { sinceOption, type TimeOptions, timeRangeOf, untilOption } from '../dates.ts';
import { dollars, grouped } from '../figures.ts';
import { clientOption, parsedBy, projectOption } from '../options.ts';
import { table } from '../table.ts';
import { examples, oneLine, print, printable, printJson, styled } from '../terminal.ts';

const COUNTS = {
  inputTokens: 'INPUT',
  outputTokens: 'OUTPUT',
  cacheReadTokens: 'CACHE READ',
  cacheCreationTokens: 'CACHE WRITE',
};
type Count = keyof typeof COUNTS;
type Line = Record<Count, number> & {
  key?: string;
  costUsd: number | null;
  isPartial: boolean;
  unpricedModels: string[];
};
type Report = { timezone: string; rows: Line[]; totals: Line };

interface Options extends TimeOptions {
  by: string;
  json?: boolean;
  csv?: boolean;
}

const FIELDS = `${Object.keys(COUNTS).join(' ')} cacheCreation5mTokens cacheCreation1hTokens responses costUsd isPartial models unpricedModels`;
const QUERY = `query ($by: UsageDimension, $since: Time, $until: Time, $timezone: String, $project: String, $client: String, $model: String, $session: String) {
  usage(by: $by, since: $since, until: $until, timezone: $timezone, project: $project, client: $client, model: $model, sessionId: $session) {
    timezone rows { key ${FIELDS} } totals { ${FIELDS} }
  }
}`;

async function csvOf(by: string, rows: Line[]): Promise<string> {
  const { stringify } = await import('csv-stringify/sync');
  const counts = Object.keys(COUNTS) as Count[];
  const lines = rows.map((row) => [
    printable(row.key ?? ''),
    ...counts.map((count) => row[count]),
    row.costUsd,
    oneLine(row.unpricedModels.join(' ')),
  ]);
  // A project or model named like a formula must stay text in a spreadsheet.
  return stringify([[by, ...counts, 'costUsd', 'unpricedModels'], ...lines], { escape_formulas: true, eof: false });
}

function tableOf(by: string, { rows, totals }: Report): string {
  if (rows.length === 0) return 'No usage was found. Tokens come from transcripts, which `hookline import` reads.';
  const total = { ...totals, key: 'Total' };
  const style = (line: Line) => (line === total ? 'bold' : undefined);
  const counts = Object.entries(COUNTS).map(([count, title]) => ({
    title,
    text: (line: Line) => grouped(line[count as Count]),
    right: true,
    style,
  }));
  const lines = table<Line>(
    [...rows, total],
    [
      { title: by.toUpperCase(), text: ({ key }) => key || '(none)', shrinks: true, style },
      ...counts,
      { title: 'COST', text: (line) => dollars(line.costUsd, line.isPartial), right: true, style },
    ],
  );
  const unpriced = totals.isPartial
    ? `\nNo price is known for ${oneLine(totals.unpricedModels.join(', '))}, so costs marked + or ? leave them out. Add prices in config.toml.`
    : '';
  return `${lines}\n\n${styled('dim', `Costs are estimates at list prices, not your bill.${unpriced}`)}`;
}

export default (command: Command) =>
  command
    .description('Report tokens and their cost at list prices')
    .addOption(
      new Option('--by <what>', 'what each row is')
        .choices(['day', 'week', 'month', 'project', 'model', 'session', 'client', 'owner'])
        .default('day'),
    )
    .addOption(sinceOption())
    .addOption(untilOption())
    .option(
      '--timezone <name>',
      "whose days to count, such as Europe/Berlin (default: this machine's)",
      parsedBy(timeZoneNamed),
    )
    .addOption(projectOption())
    .addOption(clientOption())
    .option('--model <name>', 'only this model')
    .option('--session <id>', 'only this session')
    .option('--json', 'print JSON')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .addHelpText('after', examples('hookline usage --by project --since 7d'))
    .action(async ({ by, json, csv, ...filter }: Options) => {
      const variables = {
        ...filter,
        ...timeRangeOf(filter),
        by: by.toUpperCase(),
        timezone: filter.timezone ?? timeZoneNamed(),
      };
      const { usage } = await (await connect()).query<{ usage: Report }>(QUERY, variables);
      if (json) return printJson({ by, ...usage });
      await print(csv ? await csvOf(by, usage.rows) : tableOf(by, usage));
    });
