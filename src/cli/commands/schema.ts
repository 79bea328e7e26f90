import type { Command } from 'commander';
import { useOneGraphql } from '../../api/graphql/one-graphql.ts';
import { examples, print, printJson } from '../terminal.ts';

export default (command: Command) =>
  command
    .description('Print the GraphQL schema')
    .option('--json', 'print the result of introspection')
    .addHelpText('after', examples('hookline schema > hookline.graphql'))
    .action(async ({ json }: { json?: boolean }) => {
      await useOneGraphql();
      const { introspectionFromSchema, printSchema } = await import('graphql');
      const schema = await (await import('../../api/graphql/build-schema.ts')).buildSchema();
      await (json ? printJson(introspectionFromSchema(schema)) : print(printSchema(schema)));
    });
