import {
  type ASTVisitor,
  defaultFieldResolver,
  type FieldNode,
  GraphQLError,
  type GraphQLSchema,
  getNullableType,
  isListType,
  isObjectType,
  Kind,
  type SelectionSetNode,
  type ValidationContext,
} from 'graphql';
import { MAX_QUERY_DEPTH } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import type { Context } from './context.ts';

export const MAX_QUERY_TOKENS = 5000;
/** With fragments expanded, which can double a query at every level. */
const MAX_QUERY_FIELDS = 5000;
/** The standard rules compare every two fields of one name in one place, and every two fragments there. */
const MAX_REPEATS = 50;
/** Pages within pages multiply. */
const MAX_ROWS_PER_OPERATION = 200_000;

interface Size {
  depth: number;
  fields: number;
}

export function sizeLimit(context: ValidationContext): ASTVisitor {
  const fragments = new Map<string, Size>();
  let allFields = 0;

  function sizeOfFragment(name: string): Size {
    // Set first, so that a cycle ends here; another rule reports it.
    if (!fragments.has(name))
      fragments.set(name, { depth: 0, fields: 0 }).set(name, sizeOf(context.getFragment(name)?.selectionSet));
    return fragments.get(name) ?? { depth: 0, fields: 0 };
  }

  function sizeOf(selections: SelectionSetNode | undefined): Size {
    const size = { depth: 0, fields: 0 };
    for (const selection of selections?.selections ?? []) {
      const inner =
        selection.kind === Kind.FRAGMENT_SPREAD ? sizeOfFragment(selection.name.value) : sizeOf(selection.selectionSet);
      const isField = selection.kind === Kind.FIELD;
      // The standard introspection query is deep, and graphql's own rule bounds it.
      const depth = isField && selection.name.value.startsWith('__') ? 1 : inner.depth + Number(isField);
      size.depth = Math.max(size.depth, depth);
      size.fields += inner.fields + Number(isField);
    }
    return size;
  }

  return {
    OperationDefinition(operation) {
      const { depth, fields } = sizeOf(operation.selectionSet);
      const refuse = (message: string) => context.reportError(new GraphQLError(message, { nodes: operation }));
      allFields += fields;
      if (depth > MAX_QUERY_DEPTH) refuse(`The query's depth is ${depth}, and the limit is ${MAX_QUERY_DEPTH}.`);
      else if (allFields > MAX_QUERY_FIELDS) refuse(`The query selects more than ${MAX_QUERY_FIELDS} fields.`);
    },
  };
}

/** For a query that has passed `sizeLimit` and has no cycle of fragments. */
export function repeatLimit(context: ValidationContext): ASTVisitor {
  function repeatsTooOften(merged: (SelectionSetNode | undefined)[]): boolean {
    const fields: FieldNode[] = [];
    let spreads = 0;
    // The list grows as fragments are expanded.
    for (const selections of merged) {
      for (const selection of selections?.selections ?? []) {
        if (selection.kind === Kind.FIELD) fields.push(selection);
        else if (selection.kind === Kind.INLINE_FRAGMENT) merged.push(selection.selectionSet);
        else if (++spreads > MAX_REPEATS) return true;
        else merged.push(context.getFragment(selection.name.value)?.selectionSet);
      }
    }
    return Map.groupBy(fields, ({ alias, name }) => (alias ?? name).value)
      .values()
      .some((same) => same.length > MAX_REPEATS || repeatsTooOften(same.map((field) => field.selectionSet)));
  }

  return {
    OperationDefinition(operation) {
      if (!repeatsTooOften([operation.selectionSet])) return;
      const message = `The query repeats a field, or spreads fragments, more than ${MAX_REPEATS} times in one place.`;
      context.reportError(new GraphQLError(message, { nodes: operation }));
    },
  };
}

function counted<Rows>(context: Context, rows: Rows): Rows {
  context.rows += Array.isArray(rows) ? rows.length : 0;
  if (context.rows <= MAX_ROWS_PER_OPERATION) return rows;
  throw new Problem(
    'too_large',
    `The answer would hold more than ${MAX_ROWS_PER_OPERATION} rows. Ask for smaller pages.`,
  );
}

/** Makes every list in the schema count toward its operation's limit. */
export function limitRows(schema: GraphQLSchema): GraphQLSchema {
  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || type.name.startsWith('__')) continue;
    for (const field of Object.values(type.getFields())) {
      if (!isListType(getNullableType(field.type))) continue;
      const resolve = field.resolve ?? defaultFieldResolver;
      field.resolve = (source, args, context: Context, info) => {
        const rows = resolve(source, args, counted(context, context), info);
        return rows instanceof Promise ? rows.then((list) => counted(context, list)) : counted(context, rows);
      };
    }
  }
  return schema;
}
