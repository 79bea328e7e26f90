// Adds and removes one entry in a client's list of MCP servers, and changes no byte outside it.
import { parse, stringify, TomlError } from 'smol-toml';
import { isBlank, LineProblem, parseSettings } from '../home/settings-json.ts';
import { asObject, type Json, type JsonObject } from '../model/json.ts';
import { Problem } from '../model/problem.ts';
import { appendValue, removeValue } from './json-edits.ts';

interface ServerList {
  entryIn(text: string): Json | undefined;
  add(text: string, entry: JsonObject): string;
  /** Undefined when nothing is left of the file. */
  remove(text: string): string | undefined;
}

function serversIn(settings: JsonObject, key: string): JsonObject | undefined {
  if (settings[key] === undefined || asObject(settings[key])) return asObject(settings[key]);
  throw new Problem('invalid', `${key} must hold the servers by name`);
}

function jsonList(key: string, name: string): ServerList {
  const servers = (text: string) => serversIn(parseSettings(text, 'the client cannot read it'), key);
  return {
    entryIn: (text) => servers(text)?.[name],
    add: (text, entry) =>
      servers(text)
        ? appendValue(text, [key], entry, name)
        : appendValue(isBlank(text) ? '{}\n' : text, [], { [name]: entry }, key),
    remove(text) {
      const left = removeValue(text, Object.keys(servers(text) ?? {}).length > 1 ? [key, name] : [key]);
      return left === '{}\n' ? undefined : left;
    },
  };
}

function parseToml(text: string): JsonObject {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' }) as JsonObject;
  } catch (error) {
    throw error instanceof TomlError ? new LineProblem(error.line, 'this is not valid TOML') : error;
  }
}

/** As text, since a TOML editor takes the comments below a table away with it. */
function tomlList(key: string, name: string): ServerList {
  const table = `${key}\\.${name}(?:\\.[^\\]\\n]+)?`;
  // The table or one of its own, up to its last line that is no comment, with the line end that was put before it.
  const ownTable = new RegExp(
    `(?:^\\r?\\n)?^\\[${table}\\].*\\r?\\n(?:(?:^[ \\t]*(?:#.*)?\\r?\\n)*^(?![ \\t]*(?:[[#]|\\r?$)).*(?:\\r?\\n)?)*`,
    'gm',
  );

  function checked(before: string, after: string, hasEntry: boolean): string {
    const [was, is] = [before, after].map((text) => {
      const { [key]: servers, ...settings } = parseToml(text);
      const { [name]: entry, ...others } = asObject(servers) ?? {};
      return { entry, rest: [settings, others] };
    });
    if (Bun.deepEquals(was?.rest, is?.rest) && hasEntry === (is?.entry !== undefined)) return after;
    throw new Problem('invalid', `${key}.${name} is not written as a [table] of its own, so edit it by hand`);
  }

  return {
    entryIn: (text) => serversIn(parseToml(text), key)?.[name],
    add(text, entry) {
      if (new RegExp(`^\\s*${key}\\s*=`, 'm').test(text))
        throw new Problem('invalid', `${key} is an inline table. Write each server as [${key}.NAME]`);
      const gap = isBlank(text) ? '' : text.endsWith('\n') ? '\n' : '\n\n';
      const added = `${gap}${stringify({ [key]: { [name]: entry } }).trimEnd()}\n`;
      return checked(text, text + added.replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n'), true);
    },
    remove: (text) => checked(text, text.replace(ownTable, ''), false) || undefined,
  };
}

export const serverListIn = (path: string, key: string, name: string): ServerList =>
  (path.endsWith('.toml') ? tomlList : jsonList)(key, name);
