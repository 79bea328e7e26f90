/**
 * Finds the programs that shell text would run and the files that they name, without running anything.
 *
 * Every branch counts, whether or not a run would take it. Text that is only data (a commit message, a quoted
 * here-document) is never taken for a command. What a script file or a variable from elsewhere holds is out of sight.
 * Time and memory grow in step with the text, and past a limit the reading says that it is not whole.
 */
import { resolve } from 'node:path';
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import type { FileUse } from '../../model/fact.ts';
import { operandFiles } from './operand-files.ts';
import { type Arguments, splitArguments } from './options.ts';
import { argumentsOf, isPlain, MAX_SHELL_CHARACTERS, MAX_VALUE_CHARACTERS, type Variables, valuesOf } from './words.ts';
import { wrappedBy } from './wrappers.ts';

/** All that is read for one command: its text, the scripts inside it, and its words once expanded. */
const MAX_WORK_CHARACTERS = 8 * MAX_SHELL_CHARACTERS;
const WORK_PER_INVOCATION = 100;
const MAX_WRAPPER_DEPTH = 16;

export interface Invocation extends Arguments {
  /** Without its folder. */
  program: string;
  /** Absolute paths. */
  files: FileUse[];
}

export interface ShellReading {
  invocations: Invocation[];
  /** Those of every invocation, and of redirections that belong to none. */
  files: FileUse[];
  /** False when the text is too long or too deeply nested to read to its end. */
  isWhole: boolean;
}

class ShellReader {
  readonly invocations: Invocation[] = [];
  readonly looseFiles: FileUse[] = [];
  private work = 0;
  private depth = 0;

  constructor(
    private cwd: string,
    private readonly variables: Variables,
  ) {}

  script(text: string, canRetry = true): void {
    this.spend(text.length);
    const script = parse(text);
    this.visit(script);
    if (script.errors?.some((error) => /nesting|depth/i.test(error.message)))
      throw new RangeError('The command is past a limit.');
    // Another shell may run what Bash cannot parse, and the partial tree may lack it.
    if (script.errors?.length && canRetry) for (const piece of text.split(/[\n;]|&&|\|\|/)) this.script(piece, false);
  }

  private spend(characters: number): void {
    this.work += characters + 1;
    if (this.work > MAX_WORK_CHARACTERS || this.depth > MAX_WRAPPER_DEPTH)
      throw new RangeError('The command is past a limit.');
  }

  /** Returns the text that the node prints, where it spells that out. */
  private visit(node: SyntaxNode, input?: string): string | undefined {
    if (node.type === 'Word' && isPlain(node)) return undefined;
    const { cwd } = this;
    // The parser reads an expansion again for each one around it.
    if (node.type.endsWith('Expansion')) this.spend(node.end - node.pos);
    if (node.type === 'Pipeline') return node.commands.reduce((piped, command) => this.visit(command, piped), input);
    if (node.type === 'For')
      this.assign(node.name.value, node.wordlist?.flatMap((word) => this.expand(word, argumentsOf)) ?? []);
    forEachChild(node, (child) => void this.visit(child));
    if (node.type === 'Subshell' || node.type === 'CommandExpansion') this.cwd = cwd;
    if (node.type === 'Redirected') for (const file of this.redirected(node.redirects)) this.looseFiles.push(file);
    return node.type === 'Command' ? this.command(node, input) : undefined;
  }

  private expand(word: Parameters<typeof valuesOf>[0], expansion = valuesOf): string[] {
    const values = expansion(word, this.variables);
    for (const value of values) this.spend(value.length);
    return values;
  }

  private assign(name: string, values: string[]): void {
    const kept = values.filter((value) => value.length <= MAX_VALUE_CHARACTERS);
    if (kept.length > 0) this.variables.set(name, kept);
    else this.variables.delete(name);
  }

  private located(files: FileUse[]): FileUse[] {
    const named = files.filter(({ path }) => path !== '' && path !== '-' && path.length <= MAX_VALUE_CHARACTERS);
    this.spend(named.length * this.cwd.length);
    return named.map(({ path, access }) => ({ path: resolve(this.cwd, path), access }));
  }

  private redirected(redirects: readonly Redirection[]): FileUse[] {
    const files = redirects.flatMap((redirect): FileUse[] => {
      if (redirect.type !== 'Redirect' || !redirect.target) return [];
      if (redirect.operator.endsWith('&') && /^(\d+|-)$/.test(redirect.target.value)) return [];
      const access = redirect.operator === '<' ? 'read' : 'write';
      return this.expand(redirect.target).map((path) => ({ path, access }));
    });
    return this.located(files);
  }

  private command(node: Command, piped: string | undefined): string | undefined {
    let input = piped;
    const words = node.name ? this.expand(node.name, argumentsOf) : [];
    for (const part of [...node.prefix, ...node.suffix]) {
      if (part.type === 'Word') for (const word of this.expand(part, argumentsOf)) words.push(word);
      else if (part.type === 'HereDoc') input = part.body.text;
      else if (part.type === 'HereString' && part.target) [input] = this.expand(part.target);
      else if (part.type === 'Assignment' && part.value.type === 'Word')
        this.assign(part.name, this.expand(part.value));
    }
    this.run(words, input, this.redirected(node.redirects));
    if (words[0] === 'echo' || words[0] === 'printf')
      return words
        .slice(1)
        .join(' ')
        .replace(/^-[neE]+ /, '')
        .replaceAll('\\n', '\n');
    return words.length === 1 && words[0] === 'cat' ? input : undefined;
  }

  private run([name = '', ...words]: string[], input: string | undefined, redirected: FileUse[]): void {
    this.spend(WORK_PER_INVOCATION + words.length + redirected.length + (input?.length ?? 0));
    const program = name.slice(name.lastIndexOf('/') + 1);
    const args = splitArguments(program, words);
    const wrapped = wrappedBy(program, words, input);
    const named = wrapped.length > 0 ? [] : this.located(operandFiles(program, args, input));
    this.invocations.push({ program, ...args, files: redirected.concat(named) });

    const { cwd } = this;
    this.depth++;
    for (const inner of wrapped) {
      if (typeof inner === 'string') this.script(inner);
      else this.run(inner, input, redirected);
    }
    this.depth--;
    const target = /^(cd|pushd)$/.test(program) ? (args.operands[0] ?? this.variables.get('HOME')?.[0]) : undefined;
    this.cwd = target === undefined ? cwd : resolve(cwd, target).slice(0, MAX_VALUE_CHARACTERS);
    this.variables.set('PWD', [this.cwd]);
  }
}

/** `environment` gives the variables that are known beforehand, such as HOME. */
export function readShell(text: string, cwd: string, environment: Record<string, string>): ShellReading {
  const known = Object.entries({ ...environment, PWD: cwd });
  const reader = new ShellReader(cwd, new Map(known.map(([name, value]) => [name, [value]])));
  let isWhole = text.length <= MAX_SHELL_CHARACTERS;
  try {
    if (isWhole) reader.script(text);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    isWhole = false;
  }
  const { invocations, looseFiles } = reader;
  return { invocations, files: invocations.flatMap(({ files }) => files).concat(looseFiles), isWhole };
}
