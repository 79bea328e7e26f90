// Writes the schema as a type, from which the compiler works out the result of each of the dashboard's operations.
import { join } from 'node:path';
import { introspectionFromSchema } from 'graphql';
import { buildSchema } from '../src/api/graphql/build-schema.ts';

const introspection = introspectionFromSchema(await buildSchema(), { descriptions: false });
// Introspection leaves out the field by which it is asked for.
const query = introspection.__schema.types.find(({ name }) => name === 'Query');
const schemaField = {
  name: '__schema',
  args: [],
  type: { kind: 'NON_NULL', ofType: { kind: 'OBJECT', name: '__Schema' } },
};
if (query?.kind === 'OBJECT') Object.assign(query, { fields: [...query.fields, schemaField] });
await Bun.write(
  join(import.meta.dir, '../src/web/data/introspection.d.ts'),
  `export type Introspection = ${JSON.stringify(introspection)};\n`,
);
