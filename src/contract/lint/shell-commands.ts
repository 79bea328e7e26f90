// What the programs that hooks commonly use do to the values that lint follows.
import { basename, dirname, resolve } from 'node:path';
import { wrappedBy } from '../../guard/shell/wrappers.ts';
import { COMPUTED } from '../../model/verdict.ts';
import { languageRunBy } from './languages.ts';
import { runInterpreter, runScript } from './run-script.ts';
import { readSource } from './source.ts';
import { traceJq } from './trace-jq.ts';
import { type Argument, isStdinPath, Shell, type Streams } from './trace-shell.ts';
import { concatenated, FOREIGN, isKnown, literal, parsed, serialised, type Value } from './value.ts';

/** Returns what it writes, or `SILENT`. */
type Builtin = (shell: Shell, args: Argument[], streams: Streams) => Value | typeof SILENT;
const SILENT = Symbol();

const operandsIn = (args: Argument[]) => args.filter(({ text }) => !/^-./.test(text));

const printf: Builtin = (_shell, [format, ...args]) => {
  if (!format || format.text === '-v') return SILENT;
  if (!format.text.includes('%') && format.value?.kind !== 'literal') return format.value;
  const pieces = format.text.replaceAll('\\n', '\n').split(/%[-\d.]*[a-z]/);
  return concatenated(
    pieces.flatMap((piece, index) => (index === 0 ? literal(piece) : [args[index - 1]?.value, literal(piece)])),
  );
};

const jq: Builtin = (shell, args, streams) => {
  const variables = new Map<string, Value>();
  const operands: Argument[] = [];
  let flags = '';
  for (let index = 0; index < args.length; index++) {
    const [word, name, given] = args.slice(index, index + 3);
    if (!word) break;
    if (/^--(arg|argjson|slurpfile|rawfile)$/.test(word.text)) {
      const isPlain = word.text === '--arg' && given?.value?.kind === 'literal';
      variables.set(
        name?.text ?? '',
        isPlain ? given.value : word.text === '--argjson' ? parsed(given?.value) : FOREIGN,
      );
      index += 2;
    } else if (word.text === '--indent') index++;
    else if (word.text.startsWith('--'))
      flags +=
        { '--null-input': 'n', '--slurp': 's', '--raw-input': 'R', '--raw-output': 'r', '--from-file': 'f' }[
          word.text
        ] ?? '';
    else if (/^-[a-z]+$/i.test(word.text)) flags += word.text;
    else operands.push(word);
  }
  const [filter, ...files] = operands;
  const isPiped = !/[nsR]/.test(flags) && files.every(({ text }) => isStdinPath(text));
  const given = isPiped ? streams.input : FOREIGN;
  const input = given?.kind === 'input' ? parsed(given) : given?.kind === 'literal' ? FOREIGN : given;
  const source = flags.includes('f') ? readSource(resolve(shell.state.folder, filter?.text ?? '')) : filter?.source();
  const result = source ? traceJq(shell.trace, source, input, variables) : input;
  return result?.kind !== 'literal' || (flags.includes('r') && typeof result.value === 'string')
    ? result?.kind === 'test'
      ? FOREIGN
      : result
    : serialised(result);
};

const passOn: Builtin = (_shell, _args, { input }) => input;
const absolute: Builtin = ({ state }, args) => {
  const path = operandsIn(args)[0]?.text ?? '.';
  return isKnown(path + state.folder) ? literal(resolve(state.folder, path)) : FOREIGN;
};

const BUILTINS: Record<string, Builtin> = {
  echo(_shell, args) {
    const words = args.filter(({ text }) => !/^-[neE]+$/.test(text));
    return words.length === 1 ? words[0]?.value : concatenated(words.flatMap(({ value }) => [value, literal(' ')]));
  },
  printf,
  jq,
  gojq: jq,
  jaq: jq,
  cat: (_shell, args, { input }) => (operandsIn(args).every(({ text }) => isStdinPath(text)) ? input : FOREIGN),
  head: (_shell, args, { input }) => (operandsIn(args).every(({ text }) => /^\d+\w?$/.test(text)) ? input : FOREIGN),
  tee: passOn,
  tr: (_shell, _args, { input }) => (input?.kind === 'input' ? input : FOREIGN),
  read({ state }, args, { input }) {
    const names = args.filter(({ text }) => /^[a-z_]\w*$/i.test(text));
    for (const { text } of names) state.variables.set(text, names.length === 1 ? input : FOREIGN);
    return SILENT;
  },
  cd(shell, args, streams) {
    const folder = absolute(shell, args, streams);
    shell.state.folder = folder !== SILENT && folder?.kind === 'literal' ? String(folder.value) : COMPUTED;
    return SILENT;
  },
  pwd: absolute,
  realpath: absolute,
  readlink: absolute,
  dirname: (_shell, args) => {
    const path = operandsIn(args)[0]?.text ?? COMPUTED;
    return isKnown(path) ? literal(dirname(path)) : FOREIGN;
  },
  git: ({ state }, args) => (args.some(({ text }) => text === '--show-toplevel') ? literal(state.project) : FOREIGN),
};
const QUIET = /^(grep|true|false|:|set|export|local|declare|readonly|shift|trap|date|mkdir|touch|sleep)$/;

/** Returns what is known of the exit status. */
export function runCommand(shell: Shell, words: Argument[], streams: Streams): Value {
  const { trace, state } = shell;
  const [program, ...args] = words;
  if (!program) return;
  const name = basename(program.text);
  const own = state.functions.get(program.text);
  const [first, second, third] = args;

  if (own)
    own(
      args.map(({ value }) => value),
      streams,
    );
  else if (name === 'exit') trace.exit(first?.value, program.source().placeAt(0));
  else if (name === 'return') trace.leave();
  else if (/^(\[|test|which|type)$/.test(name) || (name === 'command' && first?.text === '-v')) {
    for (const { text } of args) state.tested.add(text);
    const isComparison = first && second && third && args.length === (name === '[' ? 4 : 3);
    return isComparison ? shell.compare(first, second.text, third) : undefined;
  } else if (Object.hasOwn(BUILTINS, name)) {
    const written = BUILTINS[name]?.(shell, args, streams);
    if (written !== SILENT) streams.write(written, (streams.document ?? program).source());
  } else if (name === '.' || name === 'source') {
    if (first) runScript(shell, first, args.slice(1), streams, { language: 'shell', state });
  } else if (name === 'eval') new Shell(trace, (first ?? program).source(), state, shell.positional).run(streams);
  else if (!runWrapped(shell, name, args, streams)) {
    if (languageRunBy(name)) runInterpreter(shell, name, args, streams);
    else if (program.text.includes('/') || /\.(sh|py|[cm]?[jt]s)$/.test(name)) runScript(shell, program, args, streams);
    else if (!QUIET.test(name) || name === 'grep' || name === 'date') streams.write(FOREIGN, program.source());
    if (!QUIET.test(name) && !languageRunBy(name) && !program.text.includes('/')) trace.mayWriteErrors = true;
  }
}

/** For `env`, `timeout`, `npx`, `uv run` and their like. */
function runWrapped(shell: Shell, name: string, args: Argument[], streams: Streams): boolean {
  const [wrapped] = wrappedBy(
    name,
    args.map(({ text }) => text),
    undefined,
  );
  if (!Array.isArray(wrapped) || name === 'find' || name === 'xargs') return false;
  const words = args.slice(-wrapped.length);
  if (name === 'uv' && words[0]?.text.endsWith('.py')) runInterpreter(shell, 'python', words, streams);
  else runCommand(shell, words, streams);
  return true;
}
