// Edits of JSON text that change no byte outside the value that they add, replace or remove.
// jsonc-parser's own `modify` reformats the neighbours too, so that its edits cannot be taken back exactly.
import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { asObject, type Json, type JsonObject } from '../model/json.ts';
import { Problem } from '../model/problem.ts';

export type JsonPath = (string | number)[];

const MAX_SETTINGS_CHARACTERS = 4 * 1024 * 1024;

/** A space in the place of a byte-order mark keeps every offset right. */
const readable = (text: string) => text.replace(/^\uFEFF/, ' ');
const endOf = (node: Node) => node.offset + node.length;

export const isBlank = (text: string): boolean => text.trim() === '';

export const problemAt = (text: string, offset: number, message: string): Problem =>
  new Problem('invalid', `line ${text.slice(0, offset).split('\n').length}: ${message}`);

/** Of two equal keys the last one wins, so an edit might go into the one that does not count. */
function repeatedHooksKey(root: Node): Node | undefined {
  const hooks = root.children?.filter((property) => property.children?.[0]?.value === 'hooks') ?? [];
  const events = hooks[0]?.children?.[1]?.children?.filter(({ type }) => type === 'property') ?? [];
  const keys = [...hooks, ...events].map((property) => property.children?.[0]);
  return [...Map.groupBy(keys, (key) => key?.value).values()].find((equal) => equal.length > 1)?.[1];
}

/** As strict as the clients, which ignore a whole file for one comment or trailing comma. A fault names its line. */
export function parseSettings(text: string): JsonObject {
  if (isBlank(text)) return {};
  if (text.length > MAX_SETTINGS_CHARACTERS) throw new Problem('too_large', 'it is larger than 4 MB');
  const errors: ParseError[] = [];
  const root = parseTree(readable(text), errors, { disallowComments: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/(?<=.)[A-Z]/g, ' $&')
      .toLowerCase();
    throw problemAt(text, error.offset, `this is not valid JSON (${cause}), so the client ignores the whole file`);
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

/** The file's own line ends and indentation. */
function layoutAt(text: string, depth: number) {
  const step = /\n([ \t]+)"/.exec(text)?.[1] ?? '  ';
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const newLine = lineEnd + step.repeat(depth);
  return { newLine, print: (value: Json) => JSON.stringify(value, null, step).replaceAll('\n', newLine) };
}

const splice = (text: string, start: number, end: number, insert = '') =>
  text.slice(0, start) + insert + text.slice(end);

/** Adds a last element to the list at `path`, or with `key` a last property to the object there. */
export function appendValue(text: string, path: JsonPath, value: Json, key?: string): string {
  const parent = nodeAt(text, path);
  const { newLine, print } = layoutAt(text, path.length + 1);
  const entry = newLine + (key === undefined ? '' : `${JSON.stringify(key)}: `) + print(value);
  const last = parent.children?.at(-1);
  if (last) return splice(text, endOf(last), endOf(last), `,${entry}`);
  return splice(text, parent.offset + 1, endOf(parent) - 1, entry + layoutAt(text, path.length).newLine);
}

export function replaceValue(text: string, path: JsonPath, value: Json): string {
  const node = nodeAt(text, path);
  return splice(text, node.offset, endOf(node), layoutAt(text, path.length).print(value));
}

export function removeValue(text: string, path: JsonPath): string {
  const parent = nodeAt(text, path.slice(0, -1));
  const entries = parent.children ?? [];
  const { offset } = nodeAt(text, path);
  const index = entries.findIndex((candidate) => endOf(candidate) > offset);
  const [previous, entry, next] = [entries[index - 1], entries[index], entries[index + 1]];
  if (entry && previous) return splice(text, endOf(previous), endOf(entry));
  if (entry && next) return splice(text, entry.offset, next.offset);
  return splice(text, parent.offset + 1, endOf(parent) - 1);
}
