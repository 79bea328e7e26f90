import { basename } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { clientSettings } from '../../clients/settings.ts';
import { settingsFaults } from '../../clients/settings-faults.ts';
import { type JsonPath, LineProblem, lineAt, nodeAt, parseSettings } from '../../home/settings-json.ts';
import { readUserFile } from '../../home/user-files.ts';
import type { HookFile } from '../../model/hook-file.ts';
import { asArray, asObject, asText, type JsonObject } from '../../model/json.ts';
import type { Finding } from './finding.ts';

export interface CommandHook {
  file: HookFile;
  line: number;
  event: string;
  /** As shell text. */
  command: string;
  isAsync: boolean;
}

/** TOML parsers keep no positions, so the line is that of the last of these words, each found after the one before. */
function tomlLine(text: string, words: string[]): number {
  const lines = text.split('\n');
  const next = (from: number, word: string) => {
    const spellings = [word, JSON.stringify(word).slice(1, -1), word.trim().split('\n')[0] ?? word];
    const holds = (line: string) => !line.trimStart().startsWith('#') && spellings.some((each) => line.includes(each));
    return Math.max(
      from,
      lines.findIndex((line, index) => index >= from && holds(line)),
    );
  };
  return words.reduce(next, 0) + 1;
}

function jsonLine(text: string, path: JsonPath): number {
  try {
    return lineAt(text, nodeAt(text, path).offset);
  } catch {
    return path.length > 0 ? jsonLine(text, path.slice(0, -1)) : 1;
  }
}

function parseFile({ client, path }: HookFile, text: string): JsonObject {
  if (!path.endsWith('.toml')) {
    if (text.startsWith('\uFEFF') && !clientSettings[client].readsByteOrderMark)
      throw new LineProblem(1, 'the file starts with a byte-order mark, so the client ignores all of it');
    const settings = parseSettings(text);
    // A plugin's manifest may hold a whole hooks file, or only its table.
    return basename(path) === 'plugin.json' && asObject(settings.hooks)?.hooks
      ? (asObject(settings.hooks) ?? {})
      : settings;
  }
  try {
    return parse(text.replace(/^\uFEFF/, '')) as JsonObject;
  } catch (error) {
    throw error instanceof TomlError ? new LineProblem(error.line, error.message.split('\n')[0] ?? '') : error;
  }
}

/** With `args` no shell is involved, and only the client's own `${NAME}` placeholders are filled in. */
function commandOf({ command, args }: JsonObject): string | undefined {
  if (!Array.isArray(args)) return asText(command);
  return [command, ...args].map((word) => `"${String(word).replaceAll(/["\\`]|\$(?!\{\w+\})/g, '\\$&')}"`).join(' ');
}

/** The command hooks in a settings file, and what is wrong with the file itself. */
export function readHookFile(file: HookFile): { hooks: CommandHook[]; findings: Finding[] } {
  const { client, path } = file;
  const text = readUserFile(path) ?? '';
  let settings: JsonObject;
  try {
    settings = parseFile(file, text);
  } catch (error) {
    if (!(error instanceof LineProblem)) throw error;
    return {
      hooks: [],
      findings: [{ file: path, line: error.line, rule: 'hooks-dropped', message: error.detail, fix: 'Correct it.' }],
    };
  }
  const lineOf = (at: JsonPath, ...values: string[]) =>
    path.endsWith('.toml')
      ? tomlLine(text, [...at.filter((key) => typeof key === 'string'), ...values])
      : jsonLine(text, at);

  const findings = settingsFaults[client](path, settings).map(
    ({ at, message, fix, dropsAll, isUnknownEvent }): Finding => ({
      file: path,
      line: lineOf(at),
      rule: dropsAll ? 'hooks-dropped' : isUnknownEvent ? 'unknown-event' : 'invalid-hook',
      message,
      fix,
    }),
  );
  const hooks = Object.entries(asObject(settings.hooks) ?? {}).flatMap(([event, groups]) =>
    asArray(groups).flatMap((group, groupIndex) =>
      asArray(asObject(group)?.hooks).flatMap((entry, index) => {
        const handler = asObject(entry);
        const command = handler?.type === 'command' && commandOf(handler);
        if (!command) return [];
        const line = lineOf(['hooks', event, groupIndex, 'hooks', index, 'command'], command);
        return { file, line, event, command, isAsync: handler.async === true };
      }),
    ),
  );
  return { hooks, findings };
}
