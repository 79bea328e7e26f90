import SchemaBuilder from '@pothos/core';
import { GraphQLError } from 'graphql';
import type { Context } from './context.ts';

/** Each file in schema/ adds its types and fields to this. A field is non-null unless it says otherwise. */
export const builder = new SchemaBuilder<{
  Context: Context;
  DefaultFieldNullability: false;
  Scalars: {
    /** Milliseconds since 1970 in resolvers. */
    Time: { Input: number; Output: number };
    Long: { Input: number; Output: number };
  };
}>({ defaultFieldNullability: false });

builder.queryType();
builder.mutationType();
builder.subscriptionType();

/** `Date.parse` alone reads 31 February as a day in March. */
const startsWithDate = (text: string) =>
  /^\d{4}-\d\d-\d\d/.test(text) && new Date(text.slice(0, 10)).toJSON()?.startsWith(text.slice(0, 10));

builder.scalarType('Time', {
  description: 'An ISO 8601 time, such as 2027-01-02T15:04:05.678Z.',
  serialize: (at) => new Date(at).toISOString(),
  parseValue(value) {
    const at = typeof value === 'string' && startsWithDate(value) ? Date.parse(value) : Number.NaN;
    if (Number.isNaN(at)) throw new GraphQLError('A time must be in ISO 8601, such as "2027-01-02T15:04:05Z".');
    return at;
  },
});

builder.scalarType('Long', {
  description: 'A whole number that may be larger than an Int.',
  serialize: (value) => value,
  parseValue(value) {
    if (!Number.isSafeInteger(value)) throw new GraphQLError('A Long must be a whole number.');
    return value as number;
  },
});

/** An enum whose values are these words, and whose names are the words in capitals. */
export const enumOf = <Word extends string>(name: string, words: readonly Word[], description?: string) =>
  builder.enumType(name, {
    description,
    values: Object.fromEntries(words.map((value) => [value.toUpperCase().replaceAll('-', '_'), { value }])) as Record<
      string,
      { value: Word }
    >,
  });
