import { type Command, Option } from 'commander';
import { jsonSchemaOf, typeScriptOf } from '../../contract/payload-types.ts';
import type { ClientName } from '../../model/client.ts';
import { Problem } from '../../model/problem.ts';
import { hookClientOption, loadSightings } from '../sightings.ts';
import { examples, print, printable, printJson } from '../terminal.ts';

interface Options {
  client?: ClientName;
  event?: string;
  format: string;
  json?: boolean;
}

export default (command: Command) =>
  command
    .description('Print TypeScript types or JSON Schema for the hook payloads that were seen')
    .argument('[file]', 'a JSON Lines log of payloads, in place of the recorded ones')
    .addOption(
      new Option('--format <name>', 'what to print').choices(['typescript', 'json-schema']).default('typescript'),
    )
    .option('--json', 'the same as --format json-schema')
    .option('--event <name>', 'only this event')
    .addOption(hookClientOption())
    .addHelpText('after', examples('hookline types > hook-payloads.ts', 'hookline types events.jsonl --json'))
    .action(async (log: string | undefined, { client, event, format, json }: Options) => {
      const seen = (await loadSightings(log, client)).sightings.filter((each) => !event || each.event === event);
      if (seen.length === 0)
        throw new Problem(
          'not_found',
          `No ${event ?? 'hook'} payloads have been seen. Run \`hookline install\`, or name a hook log.`,
        );
      await (json || format === 'json-schema' ? printJson(jsonSchemaOf(seen)) : print(printable(typeScriptOf(seen))));
    });
