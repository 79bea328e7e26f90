// Edits of JSON text that change no byte outside the value that they add, replace or remove.
// jsonc-parser's own `modify` reformats the neighbours too, so that its edits cannot be taken back exactly.
import type { Node } from 'jsonc-parser';
import { type JsonPath, nodeAt } from '../home/settings-json.ts';
import type { Json } from '../model/json.ts';

const endOf = (node: Node) => node.offset + node.length;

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
  const value = nodeAt(text, path);
  const entry = value.parent?.type === 'property' ? value.parent : value;
  const parent = entry.parent ?? entry;
  const entries = parent.children ?? [];
  const index = entries.indexOf(entry);
  const [previous, next] = [entries[index - 1], entries[index + 1]];
  if (previous) return splice(text, endOf(previous), endOf(entry));
  if (next) return splice(text, entry.offset, next.offset);
  return splice(text, parent.offset + 1, endOf(parent) - 1);
}
