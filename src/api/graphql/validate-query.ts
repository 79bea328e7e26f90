import {
  type DocumentNode,
  type GraphQLError,
  type GraphQLSchema,
  KnownFragmentNamesRule,
  NoFragmentCyclesRule,
  NoUnusedFragmentsRule,
  specifiedRules,
  UniqueFragmentNamesRule,
  type ValidationRule,
  validate,
} from 'graphql';
import { repeatLimit, sizeLimit } from './limits.ts';

/** Each stage is cheap for a query that has passed the ones before it. */
const STAGES: (readonly ValidationRule[])[] = [
  [sizeLimit, KnownFragmentNamesRule, UniqueFragmentNamesRule, NoFragmentCyclesRule, NoUnusedFragmentsRule],
  [repeatLimit],
  specifiedRules,
];

const MISPLACED_TEXT =
  /^Variable "\$\w+" of type "(?:ID|String)(!?)" used in position expecting type "(?:ID|String)(!?)"/;

/** `session(id:)` takes an ID and `sessionId:` a String. Both are text, so one variable may serve the two. */
function isOnlyIdForString({ message }: GraphQLError): boolean {
  const [, given, expected] = MISPLACED_TEXT.exec(message) ?? [];
  return given === '!' || expected === '';
}

export function validateQuery(schema: GraphQLSchema, document: DocumentNode): GraphQLError[] {
  for (const rules of STAGES) {
    const errors = validate(schema, document, rules).filter((error) => !isOnlyIdForString(error));
    if (errors.length > 0) return errors;
  }
  return [];
}
