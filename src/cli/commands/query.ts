import type { Command } from 'commander';
import { parseObject } from '../../model/parse-object.ts';
import { connect } from '../daemon-client.ts';
import { parsedBy } from '../options.ts';
import { examples, jsonText, print, printJson } from '../terminal.ts';

export default (command: Command) =>
  command
    .description('Run a GraphQL operation and print the response as JSON')
    .argument('<graphql>', 'the operation, or - to read it from standard input')
    .option(
      '--variables <json>',
      'its variables',
      parsedBy((text) => parseObject(text, 'The value')),
    )
    .option('--json', 'print JSON, as it always does')
    .addHelpText('after', examples("hookline query '{ hooks(limit: 3) { eventType toolName } }'"))
    .action(async (argument: string, { variables }: { variables?: unknown }) => {
      const operation = argument === '-' ? await Bun.stdin.text() : argument;
      const daemon = await connect();
      if (/^\s*subscription\b/.test(operation)) {
        for await (const data of await daemon.subscribe(operation, variables)) await print(jsonText({ data }));
        return;
      }
      const response = await daemon.execute(operation, variables);
      await printJson(response);
      if (response.errors) process.exitCode = 1;
    });
