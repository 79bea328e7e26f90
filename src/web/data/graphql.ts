import type { DocumentDecoration, initGraphQLTada } from 'gql.tada';
import type { Introspection } from './introspection.d.ts';

export type Operation<Data, Variables> = DocumentDecoration<Data, Variables>;

/**
 * Gives an operation the types that the schema implies; `npm run check` writes introspection.d.ts. Only gql.tada's
 * types are used: at run time a document is its text and that of its fragments, and users install no parser.
 */
export const graphql = ((text: string, fragments: string[][] = []) => [
  ...new Set([text, ...fragments.flat()]),
]) as unknown as initGraphQLTada<{
  introspection: Introspection;
  scalars: { Time: string; Long: number; ID: string };
  disableMasking: true;
}>;

export const textOf = <Data, Variables>(operation: Operation<Data, Variables>): string =>
  (operation as string[]).join('\n');
