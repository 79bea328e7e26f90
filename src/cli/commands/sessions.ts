import type { Command } from 'commander';
import { connect } from '../daemon-client.ts';
import { sinceOption, type TimeOptions, timeRangeOf, untilOption } from '../dates.ts';
import { clientOption, limitOption, projectOption } from '../options.ts';
import { type ListedSession, SESSION_FIELDS, sessionTable } from '../session-table.ts';
import { examples, print, printJson } from '../terminal.ts';

interface Options extends TimeOptions {
  limit: number;
  project?: string;
  client?: string;
  live?: boolean;
  watch?: boolean;
  json?: boolean;
}

const QUERY = `query ($limit: Int, $project: String, $client: String, $since: Time, $until: Time, $live: Boolean) {
  sessions(limit: $limit, project: $project, client: $client, since: $since, until: $until, live: $live) { ${SESSION_FIELDS} }
}`;

export default (command: Command) =>
  command
    .description('List sessions, the most recently active first')
    .addOption(limitOption(20))
    .addOption(projectOption())
    .addOption(clientOption())
    .addOption(sinceOption())
    .addOption(untilOption())
    .option('--live', 'only those that have not ended')
    .option('-w, --watch', 'keep showing the live ones, those that need you first')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('hookline sessions --project . --since yesterday', 'hookline sessions --watch'))
    .action(async ({ json, watch, ...filter }: Options) => {
      const daemon = await connect();
      if (watch) return (await import('../watch-sessions.ts')).watchSessions(daemon, filter, json);
      const { sessions } = await daemon.query<{ sessions: ListedSession[] }>(QUERY, {
        ...filter,
        ...timeRangeOf(filter),
      });
      if (json) return printJson(sessions);
      await print(
        sessions.length > 0
          ? sessionTable(sessions)
          : 'No sessions. `hookline install` records new ones, and `hookline import` reads past ones.',
      );
    });
