import { type Command, Option } from 'commander';
import { connect } from '../daemon-client.ts';
import { sinceOption, type TimeOptions, timeRangeOf, untilOption } from '../dates.ts';
import { clientOption, limitOption, projectOption } from '../options.ts';
import { PART_ROLES, RESULT_FIELDS, type SearchResult, searchListing } from '../search-listing.ts';
import { querySession } from '../session-query.ts';
import { counted, examples, oneLine, print, printJson } from '../terminal.ts';

interface Options extends TimeOptions {
  limit: number;
  after?: string;
  session?: string;
  project?: string;
  client?: string;
  tool?: string;
  in?: keyof typeof PART_ROLES;
  substring?: boolean;
  regex?: boolean;
  json?: boolean;
}

interface Answer {
  searchPaged: {
    nodes: SearchResult[];
    pageInfo: { endCursor: string | null };
    stoppedAt: string | null;
    backlog: number;
    warnings: string[];
  };
}

const QUERY = `query ($query: String!, $mode: SearchMode, $filter: SearchFilter, $first: Int, $after: String) {
  searchPaged(query: $query, mode: $mode, filter: $filter, first: $first, after: $after) {
    nodes { ${RESULT_FIELDS} } pageInfo { endCursor } stoppedAt backlog warnings
  }
}`;

async function run(words: string[], options: Options): Promise<void> {
  const { session, project, client, tool } = options;
  const mode = options.regex ? 'REGEX' : options.substring ? 'SUBSTRING' : 'WORDS';
  const daemon = await connect();
  // The API answers an unknown session with no results; a person is better served by an error.
  if (session !== undefined) await querySession(daemon, session, 'id');
  const answer = await daemon.query<Answer>(QUERY, {
    query: words.join(' '),
    mode,
    filter: {
      sessionId: session,
      project,
      client,
      tool,
      role: options.in && PART_ROLES[options.in],
      ...timeRangeOf(options),
    },
    first: options.limit,
    after: options.after,
  });

  const { nodes, pageInfo, stoppedAt, backlog, warnings } = answer.searchPaged;
  if (options.json) await printJson(nodes);
  else if (nodes.length > 0) await print(searchListing(nodes));
  else if (!stoppedAt) await print(`Nothing found.${mode === 'WORDS' ? ' --substring also looks inside words.' : ''}`);

  for (const warning of warnings) console.error(oneLine(warning));
  if (backlog > 0) console.error(`Not searched, since indexing is still under way: ${counted(backlog, 'event')}.`);
  if (stoppedAt) console.error(`Searched back to ${stoppedAt} so far. Filters make a search quicker.`);
  if (pageInfo.endCursor) console.error(`For older results, add --after ${pageInfo.endCursor}`);
}

export default (command: Command) =>
  command
    .description('Find text in prompts, replies, tool inputs and tool outputs, newest first')
    .argument('<words...>', 'all must occur; "double quotes" make a phrase, and punctuation is literal')
    .option('--session <id>', 'only this session')
    .addOption(projectOption())
    .addOption(clientOption())
    .option('--tool <name>', "only this tool's inputs and outputs")
    .addOption(new Option('--in <part>', 'only this kind of text').choices(Object.keys(PART_ROLES)))
    .addOption(sinceOption())
    .addOption(untilOption())
    .option('--substring', 'also find parts of words, by reading the archive')
    .addOption(new Option('--regex', 'take a regular expression, and read the archive').conflicts('substring'))
    .addOption(limitOption(20))
    .option('--after <cursor>', 'go on where the search before stopped')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples(
        'hookline search flaky checkout test',
        `hookline search '"connection refused"' --project . --since 7d`,
        "hookline search --tool Bash --in input 'rm -rf'",
      ),
    )
    .action(run);
