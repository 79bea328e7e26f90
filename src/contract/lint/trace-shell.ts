import {
  type Assignment,
  type Command,
  type CommandArgument,
  parse,
  type Redirection,
  type SyntaxNode,
  type WordPart,
} from 'unbash';
import { COMPUTED } from '../../model/verdict.ts';
import { runCommand } from './shell-commands.ts';
import { embeddedSource, type Source } from './source.ts';
import type { Trace } from './trace.ts';
import { concatenated, FOREIGN, INPUT, isKnown, literal, reassigned, textOf, type Value } from './value.ts';

/** A word after expansion. */
export interface Argument {
  value: Value;
  text: string;
  /** The word as code of another language. */
  source(): Source;
}

export interface Streams {
  input: Value;
  /** The text of a here-document, as code. */
  document?: Argument;
  write(value: Value, source: Source): void;
  /** What is written goes to the client. */
  isHookOutput: boolean;
}

/** What a shell passes on to the scripts that it runs. */
export interface ShellState {
  variables: Map<string, Value>;
  functions: Map<string, (args: Value[], streams: Streams) => void>;
  folder: string;
  project: string;
  /** Paths that the code has looked for, and so knows may be missing. */
  tested: Set<string>;
  /** The code is the command in the settings, not a script that it runs. */
  isHookCommand: boolean;
}

const STDIN_PATH = /^(\/dev\/stdin|\/dev\/fd\/0|-)$/;
export const isStdinPath = (path: string): boolean => STDIN_PATH.test(path);

export class Shell {
  constructor(
    readonly trace: Trace,
    readonly source: Source,
    readonly state: ShellState,
    /** `$0`, `$1` and so on. */
    readonly positional: Value[],
  ) {}

  run(streams: Streams): void {
    this.walk(parse(this.source.text), streams);
  }

  /** Returns what is known of the exit status. */
  walk(node: SyntaxNode | undefined, streams: Streams): Value {
    const { trace } = this;
    switch (node?.type) {
      case 'Script':
      case 'CompoundList':
        return node.commands.map((command) => this.walk(command, streams)).at(-1);
      case 'Statement':
        return this.walk(node.command, streams);
      case 'Command':
        return this.#command(node, streams);
      case 'Redirected':
        return this.walk(node.command, this.#redirected(node.redirects, streams));
      case 'BraceGroup':
        return this.walk(node.body, streams);
      case 'Subshell':
        return trace.apart(() => this.walk(node.body, streams));
      case 'AndOr':
        return node.operators.reduce<Value>(
          (status, operator, index) =>
            trace[operator === '&&' ? 'and' : 'or'](status, () => this.walk(node.commands[index + 1], streams)),
          this.walk(node.commands[0], streams),
        );
      case 'Pipeline': {
        const input = node.commands
          .slice(0, -1)
          .reduce((piped, command) => this.#captured(command, piped), streams.input);
        const status = this.walk(node.commands.at(-1), { ...streams, input, document: undefined });
        return node.prefixes.some(({ type }) => type === 'Negation') ? trace.not(status) : status;
      }
      case 'If':
        return this.#chain(
          [node, ...node.elif].map(({ clause, then }) => [() => this.walk(clause, streams), then]),
          node.else,
          streams,
        );
      case 'Case': {
        const subject = this.#expand(node.word, streams).value;
        const labels = (words: readonly CommandArgument[]) =>
          words.map((word) => (/[*?[]/.test(word.text) ? undefined : this.#expand(word, streams).value));
        for (const word of node.items.flatMap(({ pattern }) => pattern)) trace.mention(word.text);
        return this.#chain(
          node.items.map((item) => [() => trace.isAmong(subject, labels(item.pattern)), item.body]),
          undefined,
          streams,
        );
      }
      case 'For':
        for (const word of node.wordlist ?? []) this.#expand(word, streams);
        this.state.variables.delete(node.name.value);
        return trace.apart(() => this.walk(node.body, streams));
      case 'While':
        this.walk(node.clause, streams);
        return trace.apart(() => this.walk(node.body, streams));
      case 'Function':
        this.state.functions.set(node.name.value, (args, inner) => {
          const shell = new Shell(trace, this.source, this.state, [this.positional[0], ...args]);
          if (trace.mayVisit(`${this.source.placeAt(0).file} ${node.pos}`))
            trace.apart(() => shell.walk(node.body, inner));
        });
        return undefined;
      case 'TestCommand':
      case 'TestGroup':
        return this.walk(node.expression, streams);
      case 'TestNot':
        return trace.not(this.walk(node.operand, streams));
      case 'TestLogical':
        return node.operands
          .slice(1)
          .reduce<Value>(
            (status, operand) =>
              trace[node.operator === '&&' ? 'and' : 'or'](status, () => this.walk(operand, streams)),
            this.walk(node.operands[0], streams),
          );
      case 'TestUnary':
        this.state.tested.add(this.#expand(node.operand, streams).text);
        return undefined;
      case 'TestBinary':
        return this.compare(this.#expand(node.left, streams), node.operator, this.#expand(node.right, streams));
    }
  }

  compare(left: Argument, operator: string, right: Argument): Value {
    const test =
      /^[=!]?=$/.test(operator) && !/[*?]/.test(right.text) ? this.trace.equals(left.value, right.value) : undefined;
    return operator === '!=' ? this.trace.not(test) : test;
  }

  #chain([first, ...rest]: [() => Value, SyntaxNode][], otherwise: SyntaxNode | undefined, streams: Streams): Value {
    if (!first) this.walk(otherwise, streams);
    else
      this.trace.branch(
        first[0](),
        () => this.walk(first[1], streams),
        () => this.#chain(rest, otherwise, streams),
      );
    return undefined;
  }

  /** What the code writes. */
  #captured(node: SyntaxNode | undefined, input: Value): Value {
    const written: Value[] = [];
    const { folder } = this.state;
    this.trace.apart(() => this.walk(node, { input, write: (value) => written.push(value), isHookOutput: false }));
    this.state.folder = folder;
    return (
      written.find((value) => value?.kind === 'field' || value === INPUT) ??
      (written.length === 1 ? written[0] : FOREIGN)
    );
  }

  #variable(name: string): Value {
    if (name === 'BASH_SOURCE') return this.positional[0];
    return /^\d+$/.test(name) ? this.positional[Number(name)] : this.state.variables.get(name);
  }

  #part(part: WordPart, streams: Streams): Value {
    switch (part.type) {
      case 'DoubleQuoted':
        return concatenated(part.parts.map((inner) => this.#part(inner, streams)));
      case 'SimpleExpansion':
        return this.#variable(part.text.slice(1));
      case 'ParameterExpansion': {
        const value = part.prefix ? undefined : this.#variable(part.parameter);
        return !part.operation || part.operation.type === 'Default' ? value : undefined;
      }
      case 'CommandExpansion':
      case 'ProcessSubstitution':
        return this.#captured(part.script, streams.input);
      default:
        return literal('value' in part ? part.value : part.type === 'BraceExpansion' ? part.text : COMPUTED);
    }
  }

  #argument(node: { pos: number; end: number }, value: Value): Argument {
    const text = textOf(value);
    return { value, text, source: () => embeddedSource(text, this.source, node.pos, node.end) };
  }

  #expand(word: CommandArgument, streams: Streams): Argument {
    if (word.type === 'Assignment') return this.#argument(word, this.#assign(word, streams));
    const value = word.parts ? concatenated(word.parts.map((part) => this.#part(part, streams))) : literal(word.value);
    const isHome = /^~(\/|$)/.test(word.text);
    this.trace.mention(textOf(value));
    return this.#argument(word, isHome ? literal(textOf(this.#variable('HOME')) + textOf(value).slice(1)) : value);
  }

  #assign({ name, value: word, append }: Assignment, streams: Streams): Value {
    const { variables } = this.state;
    const value = word.type === 'Word' ? this.#expand(word, streams).value : undefined;
    const next = append && value !== INPUT ? undefined : value;
    const isFirst = !variables.has(name) && next?.kind === 'literal' && next.value !== '';
    variables.set(name, isFirst ? next : reassigned(variables.get(name), next));
    return FOREIGN;
  }

  #redirected(redirects: readonly Redirection[], outer: Streams): Streams {
    const streams = { ...outer };
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc') {
        const { body } = redirect;
        streams.document = this.#argument(
          body,
          body.parts ? concatenated(body.parts.map((part) => this.#part(part, outer))) : literal(body.text),
        );
        streams.input = streams.document.value;
        continue;
      }
      const target = redirect.target && this.#expand(redirect.target, outer);
      const descriptor = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : 1;
      const isSubstituted = redirect.target?.parts?.[0]?.type === 'ProcessSubstitution';
      if (redirect.type === 'HereString' || (redirect.operator === '<' && isSubstituted)) streams.input = target?.value;
      else if (redirect.operator.startsWith('<'))
        streams.input = /^0$/.test(target?.text ?? '') || isStdinPath(target?.text ?? '') ? outer.input : FOREIGN;
      else if (descriptor === 1) {
        if (/^(2|\/dev\/stderr)$/.test(target?.text ?? '')) this.trace.mayWriteErrors = true;
        Object.assign(streams, { write: () => {}, isHookOutput: false });
      }
    }
    return streams;
  }

  #command(node: Command, outer: Streams): Value {
    for (const prefix of node.prefix) if (prefix.type === 'Assignment') this.#assign(prefix, outer);
    const words = node.name ? [node.name, ...node.args].map((word) => this.#expand(word, outer)) : [];
    const streams = this.#redirected(node.redirects, outer);
    const [program] = words;
    // `exec >log` holds for the rest of the script.
    if (words.length === 1 && program?.text === 'exec') Object.assign(outer, streams);
    else if (program && isKnown(program.text)) return runCommand(this, words, streams);
    else if (!program && node.redirects.length > 0) outer.write(streams.input, this.source);
    else if (program) this.trace.mayWriteErrors = true;
  }
}
