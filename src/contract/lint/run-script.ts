import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { splitArguments, wordSet } from '../../guard/shell/options.ts';
import { type Language, languageOfScript, languageRunBy } from './languages.ts';
import { readSource, type Source, statOf } from './source.ts';
import { Program } from './trace-program.ts';
import { type Argument, Shell, type ShellState, type Streams } from './trace-shell.ts';
import { FOREIGN, isKnown, isPayload, literal, type Value } from './value.ts';

const INLINE_CODE = /^(-[a-z]*[cep]|--eval|--print)$/;
const VALUED = wordSet('-r --require --import --loader --env-file -W -X -o');
const EXECUTABLE_BITS = 0o111;

function runSource(
  shell: Shell,
  source: Source,
  language: Language | 'shell',
  positional: Value[],
  streams: Streams,
  state?: ShellState,
) {
  const { trace } = shell;
  if (language === 'shell') {
    const own = state ?? { ...shell.state, variables: new Map(shell.state.variables), functions: new Map() };
    trace.apart(() => new Shell(trace, source, own, positional).run({ ...streams, document: undefined }));
    return;
  }
  const [reads, outputs] = [trace.reads.length, trace.outputs.length];
  new Program(trace, source, language).run();
  // The program was walked as if it had the hook's own stdin and stdout. The shell may have given it others.
  if (!isPayload(streams.input)) trace.reads.length = reads;
  const printed = trace.outputs.splice(outputs);
  for (const output of printed) {
    const origin = { place: output.place, events: output.events };
    if (streams.isHookOutput) trace.outputs.push(output);
    else streams.write(printed.length === 1 && output.stdout ? { ...literal(output.stdout), origin } : FOREIGN, source);
  }
}

/** Follows a command into the file that it runs. With no `language`, the file is run as a program. */
export function runScript(
  shell: Shell,
  script: Argument,
  args: Argument[],
  streams: Streams,
  { language, state }: { language?: Language | 'shell'; state?: ShellState } = {},
): void {
  const { trace } = shell;
  const file = resolve(shell.state.folder, script.text);
  if (!isKnown(file) || (!language && !script.text.includes('/'))) return;
  const stat = statOf(file);
  const isExpected = trace.events.size > 0 && !shell.state.tested.has(script.text) && shell.state.isHookCommand;
  const place = script.source().placeAt(0);
  if (!stat && isExpected)
    trace.unrunnable.push({ place, message: `${file} does not exist`, fix: 'Correct the path, or remove the hook.' });
  if (stat?.isFile() && !language && isExpected && !(stat.mode & EXECUTABLE_BITS))
    trace.unrunnable.push({ place, message: `${file} is not executable`, fix: 'Run chmod +x on it.' });

  const source = readSource(file);
  // The system takes the carriage return for a part of the interpreter's name.
  if (source && !language && isExpected && /^#!.*\r/.test(readFileSync(file, 'latin1')))
    trace.unrunnable.push({
      place,
      message: `${file} cannot be run: its #! line ends in CRLF`,
      fix: 'Save it with LF line ends.',
    });
  const used = source && (language ?? languageOfScript(file, source.text));
  if (args.length > 0) trace.dispatches = true;
  if (used !== 'shell' && args.some(({ text }) => /^(--[\w-]+=)?[a-z][\w-]*$/i.test(text))) trace.takesMode = true;
  if (!source || !used) {
    trace.mayWriteErrors = true;
    // A program that cannot be read may well look at the flag itself.
    if (stat && isPayload(streams.input) && !/^\/(usr\/)?s?bin\//.test(file)) trace.checksStopFlag = true;
  } else if (trace.mayVisit(file)) {
    trace.scripts.set(file, source.text);
    const wasHookCommand = shell.state.isHookCommand;
    shell.state.isHookCommand = false;
    runSource(shell, source, used, [literal(file), ...args.map(({ value }) => value)], streams, state);
    shell.state.isHookCommand = wasHookCommand;
  }
}

/** `python3 x.py`, `node -e CODE`, `bash <<EOF` and the like. */
export function runInterpreter(shell: Shell, name: string, given: Argument[], streams: Streams): void {
  const language = languageRunBy(name);
  const args = /^(bun|deno)$/.test(name) && given[0]?.text === 'run' ? given.slice(1) : given;
  const { flags, operands } = splitArguments(
    name,
    args.map(({ text }) => text),
    { valued: VALUED, untilOperand: true },
  );
  const [first, ...rest] = operands.length > 0 ? args.slice(-operands.length) : [];
  const isInline = [...flags].some((flag) => (language === 'shell' ? flag === '-c' : INLINE_CODE.test(flag)));
  if (!language || name === 'uv' || flags.has('-m')) return;
  if (first && isInline)
    runSource(
      shell,
      first.source(),
      language,
      rest.map(({ value }) => value),
      streams,
    );
  else if (first && first.text !== '-') {
    // A bare word is a subcommand or a script of some package.json.
    if (/[./]/.test(first.text)) runScript(shell, first, rest, streams, { language });
  } else if (streams.document) runSource(shell, streams.document.source(), language, [], streams);
}
