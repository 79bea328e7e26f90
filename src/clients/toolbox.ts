import { isAbsolute, join, normalize } from 'node:path';
import type { FileUse } from '../model/fact.ts';
import { asObject, asText, type Json, objectsIn } from '../model/json.ts';

/** What a client's tools mean. Names and inputs are as its hooks send them. */
export interface Toolbox {
  /** The files that the input names. Paths inside shell commands are not among them. */
  filesOf(name: string, input: Json | undefined, cwd?: string): FileUse[];
  commandOf(name: string, input: Json | undefined): string | undefined;
  skillOf(name: string, input: Json | undefined): string | undefined;
  /** A result as a person would read it. */
  resultText(result: Json | undefined): string;
  /** The path of the file that holds the whole of a large result. */
  outputFileOf(result: Json | undefined): string | undefined;
}

export const inFolder = (path: string, cwd?: string): string =>
  isAbsolute(path) ? normalize(path) : cwd?.startsWith('/') ? join(cwd, path) : path;

/** The text of MCP-style content blocks; undefined when the value is no such list. */
export function textOfBlocks(blocks: Json | undefined): string | undefined {
  const texts = objectsIn(blocks).map((block) => {
    return typeof block.text === 'string' ? block.text : block.type === 'image' ? '[image]' : JSON.stringify(block);
  });
  return texts.length > 0 ? texts.join('\n') : undefined;
}

/** Both clients' hooks give the shell this name. */
export const SHELL_TOOL = 'Bash';

export const shellCommandOf = (name: string, input: Json | undefined): string | undefined =>
  name === SHELL_TOOL ? asText(asObject(input)?.command) : undefined;
