import type { Word, WordPart } from 'unbash';

/** The values that a variable may have: a `for` loop gives it several. */
export type Variables = Map<string, string[]>;

export const MAX_SHELL_CHARACTERS = 256 * 1024;
const MAX_ALTERNATIVES = 64;
/** A longer value is no path or option, and keeping it would let `a=$a$a` double without end. */
export const MAX_VALUE_CHARACTERS = 4096;

/** Most words are just what they look like, and then their parts need not be parsed. */
export const isPlain = (word: Word): boolean => /^[\w./=:@%+,-]+$/.test(word.text);

function variableOf(part: WordPart, variables: Variables): string[] | undefined {
  if (part.type === 'SimpleExpansion') return variables.get(part.text.slice(1));
  if (part.type !== 'ParameterExpansion' || part.prefix) return undefined;
  if (!part.operation) return variables.get(part.parameter);
  if (part.operation.type !== 'Default') return undefined;
  return variables.get(part.parameter) ?? valuesOf(part.operation.operand, variables);
}

function valuesOfPart(part: WordPart, variables: Variables): string[] {
  if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') return joined(part.parts, variables);
  if (part.type === 'BraceExpansion' && !part.text.includes('{', 1)) return part.text.slice(1, -1).split(',');
  if (part.type === 'CommandExpansion') {
    const located = /^(?:\$\(|`)(?:which|command -v) ([\w.-]+)[)`]$/.exec(part.text)?.[1];
    if (located) return [located];
  }
  return variableOf(part, variables) ?? ['value' in part ? part.value : part.text];
}

function joined(parts: readonly WordPart[], variables: Variables): string[] {
  let values = [''];
  for (const part of parts) {
    const endings = valuesOfPart(part, variables).slice(0, MAX_ALTERNATIVES);
    values = values.flatMap((start) => endings.map((ending) => start + ending)).slice(0, MAX_ALTERNATIVES);
    const { length } = values[0] ?? '';
    if (length > MAX_VALUE_CHARACTERS) values.length = 1;
    if (length > MAX_SHELL_CHARACTERS) throw new RangeError('The word expands past the limit.');
  }
  return values;
}

/** What a word stands for, as far as the text tells. What only a run could tell stays as it is written. */
export function valuesOf(word: Word, variables: Variables): string[] {
  const values = word.parts ? joined(word.parts, variables) : [word.value];
  const [home] = variables.get('HOME') ?? [];
  return home && /^~(\/|$)/.test(word.text) ? values.map((value) => home + value.slice(1)) : values;
}

/** The arguments that a word becomes: a variable without quotes is split at its spaces. */
export function argumentsOf(word: Word, variables: Variables): string[] {
  if (isPlain(word)) return [word.text];
  const [only] = word.parts?.length === 1 ? word.parts : [];
  const unquoted = only && variableOf(only, variables);
  return unquoted ? unquoted.flatMap((value) => value.split(/\s+/)).filter(Boolean) : valuesOf(word, variables);
}
