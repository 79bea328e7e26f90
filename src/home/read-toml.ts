import { parse, TomlError } from 'smol-toml';
import { Problem } from '../model/problem.ts';
import { readTextIfPresent } from './files.ts';

/** A missing file reads as empty. A fault names the file and the line. */
export function readToml(path: string) {
  try {
    return parse(readTextIfPresent(path) ?? '');
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Problem('invalid', `${path}, line ${error.line}: ${error.message.split('\n')[0]}`);
  }
}
