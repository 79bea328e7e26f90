import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { asObject, type JsonObject } from '../model/json.ts';
import { isNestedTooDeeply } from '../model/json-depth.ts';
import { Problem } from '../model/problem.ts';

export type JsonPath = (string | number)[];

const MAX_SETTINGS_CHARACTERS = 4 * 1024 * 1024;

/** A space in the place of a byte-order mark keeps every offset right. */
const readable = (text: string) => text.replace(/^\uFEFF/, ' ');

export const isBlank = (text: string): boolean => text.trim() === '';

export class LineProblem extends Problem {
  constructor(
    readonly line: number,
    readonly detail: string,
  ) {
    super('invalid', `line ${line}: ${detail}`);
  }
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

export const problemAt = (text: string, offset: number, message: string): Problem =>
  new LineProblem(lineAt(text, offset), message);

/** Of two equal keys the last one wins, so an edit might go into the one that does not count. */
function repeatedHooksKey(root: Node): Node | undefined {
  const hooks = root.children?.filter((property) => property.children?.[0]?.value === 'hooks') ?? [];
  const events = hooks[0]?.children?.[1]?.children?.filter(({ type }) => type === 'property') ?? [];
  const keys = [...hooks, ...events].map((property) => property.children?.[0]);
  return [...Map.groupBy(keys, (key) => key?.value).values()].find((equal) => equal.length > 1)?.[1];
}

/** As strict as the clients, which ignore a whole file for one comment or trailing comma. A fault names its line. */
export function parseSettings(text: string, consequence = 'the client ignores the whole file'): JsonObject {
  if (isBlank(text)) return {};
  if (text.length > MAX_SETTINGS_CHARACTERS) throw new Problem('too_large', 'it is larger than 4 MB');
  if (isNestedTooDeeply(text)) throw new LineProblem(1, 'the file is nested too deeply');
  const errors: ParseError[] = [];
  const root = parseTree(readable(text), errors, { disallowComments: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/(?<=.)[A-Z]/g, ' $&')
      .toLowerCase();
    throw problemAt(text, error.offset, `this is not valid JSON (${cause}), so ${consequence}`);
  }
  const repeated = root && repeatedHooksKey(root);
  if (repeated) throw problemAt(text, repeated.offset, `${JSON.stringify(repeated.value)} appears twice`);
  const settings = asObject(JSON.parse(readable(text)));
  if (!settings) throw problemAt(text, root?.offset ?? 0, 'the settings must be a JSON object');
  return settings;
}

export function nodeAt(text: string, path: JsonPath): Node {
  const root = parseTree(readable(text));
  const node = root && findNodeAtLocation(root, path);
  if (!node) throw new Error(`No value at ${path.join('.')}`);
  return node;
}
