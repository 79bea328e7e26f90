import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { GraphQLSchema } from 'graphql';
import { builder } from './builder.ts';

const FOLDER = join(import.meta.dir, 'schema');

export async function buildSchema(): Promise<GraphQLSchema> {
  for (const file of readdirSync(FOLDER).sort()) if (!file.endsWith('.test.ts')) await import(join(FOLDER, file));
  return builder.toSchema();
}
