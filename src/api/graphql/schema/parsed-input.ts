import { asBoolean, asObject, type Json, printed } from '../../../model/json.ts';
import { builder } from '../builder.ts';

interface ToolInput {
  tool?: string | null;
  input: Json;
}
type FieldKinds = Record<string, 'String' | 'Int' | 'Boolean'>;

const INPUT_FIELDS: Record<string, FieldKinds> = {
  Bash: { command: 'String', description: 'String', timeout: 'Int', runInBackground: 'Boolean' },
  Read: { filePath: 'String', limit: 'Int', offset: 'Int' },
  Edit: { filePath: 'String', oldString: 'String', newString: 'String', replaceAll: 'Boolean' },
  Grep: { pattern: 'String', path: 'String', glob: 'String', type: 'String', outputMode: 'String' },
  Glob: { pattern: 'String', path: 'String' },
  Write: { filePath: 'String', content: 'String' },
};

/** A model can send a value of any type. One that does not fit reads as null, and `toolInput` still has it. */
const READERS = {
  String: (value?: Json) => (typeof value === 'string' ? value : null),
  Int: (value?: Json) => (typeof value === 'number' && (value | 0) === value ? value : null),
  Boolean: asBoolean,
};

const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

const knownInputs = Object.entries(INPUT_FIELDS).map(([tool, kinds]) =>
  builder.objectRef<ToolInput>(`${tool}Input`).implement({
    fields: (t) =>
      Object.fromEntries(
        Object.entries(kinds).map(([name, type]) => {
          const key = snakeCase(name);
          return [
            name,
            t.field({ type, nullable: true, resolve: ({ input }) => READERS[type](asObject(input)?.[key]) }),
          ];
        }),
      ),
  }),
);

const UnknownInput = builder.objectRef<ToolInput>('UnknownInput').implement({
  fields: (t) => ({ raw: t.string({ resolve: ({ input }) => printed(input) }) }),
});

export const ParsedInput = builder.unionType('ParsedInput', {
  types: [...knownInputs, UnknownInput],
  resolveType: ({ tool, input }) =>
    tool && Object.hasOwn(INPUT_FIELDS, tool) && asObject(input) ? `${tool}Input` : UnknownInput,
});
