import { splitArguments, wordSet, wordTable } from './options.ts';

/** What a program runs in its turn: a command's words, or shell text. */
export type Wrapped = string[] | string;

/** Programs that run the rest of their arguments, with their own options that take a value. */
const WRAPPERS = wordTable({
  'sudo,doas': '-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir',
  env: '-u -C -S --unset --chdir --split-string',
  'command,builtin,nohup,setsid,busybox,caffeinate,unbuffer,chronic': '',
  exec: '-a',
  time: '-f -o --format --output',
  'nice,ionice': '-n -c --adjustment',
  stdbuf: '-i -o -e',
  'timeout,gtimeout': '-s -k --signal --kill-after',
  flock: '-w -E --timeout',
  taskset: '',
  strace: '-e -o -p -s -u -E -P',
  'hookline replay': '-n --event --client --file --timeout --on-failure',
  watch: '-n --interval',
  xargs: '-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs',
  'npx,bunx,pnpx,npm exec,npm x,pnpm exec,pnpm dlx,yarn exec,yarn dlx,bun x': '-p -c --package --call',
  'uvx,uv run,poetry run,pipx run,pipenv run,bundle exec': '-p --with --from --python --project --directory',
});
/** Their first operand is their own: a duration, a lock file, a set of processors. */
const TAKE_ONE_OPERAND = wordSet('timeout gtimeout flock taskset');
const SCRIPT_OPTIONS = wordSet('--split-string -S --call');
const SHELLS = wordSet('sh bash zsh dash ksh ash fish');
const SHELL_VALUED = wordSet('-o -O --rcfile --init-file');

function runByShell(words: string[], input: string | undefined): Wrapped[] {
  const { flags, operands } = splitArguments('sh', words, { valued: SHELL_VALUED, untilOperand: true });
  const script = flags.has('-c') ? operands[0] : operands.length === 0 || flags.has('-s') ? input : undefined;
  return script === undefined || flags.has('-n') ? [] : [script];
}

function runByFind(words: string[]): Wrapped[] {
  const commands: string[][] = [];
  let open: string[] | undefined;
  for (const word of words) {
    if (word === ';' || word === '+') open = undefined;
    else if (open) open.push(word);
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      open = [];
      commands.push(open);
    }
  }
  return commands;
}

/** `input` is the text on the program's standard input, where the command spells it out. */
export function wrappedBy(program: string, words: string[], input: string | undefined): Wrapped[] {
  if (SHELLS.has(program)) return runByShell(words, input);
  if (program === 'find') return runByFind(words);
  if (program === 'eval') return [words.join(' ')];
  if (program === 'trap') return words.slice(0, 1);
  if (program === 'git' && words[0] === 'submodule' && words.includes('foreach'))
    return [
      splitArguments(program, words.slice(words.indexOf('foreach') + 1), { untilOperand: true }).operands.join(' '),
    ];
  if (program === 'su') return words.filter((_, index) => /^(-l?c|--command)$/.test(words[index - 1] ?? ''));

  const name = WRAPPERS.has(program) ? program : `${program} ${words[0]}`;
  const valued = WRAPPERS.get(name);
  if (!valued) return [];
  const own = splitArguments(name, name === program ? words : words.slice(1), { valued, untilOperand: true });
  if (program === 'command' && (own.flags.has('-v') || own.flags.has('-V'))) return [];

  const rest = own.operands.slice(TAKE_ONE_OPERAND.has(program) ? 1 : 0);
  const script = own.values.find(([flag]) => SCRIPT_OPTIONS.has(flag) || (flag === '-c' && valued.has('--call')));
  if (script) return [[script[1], ...rest].join(' ')];
  if (program === 'watch' || (program === 'hookline' && rest.length === 1)) return [rest.join(' ')];
  if (program === 'flock' && rest[0] === '-c') return rest.slice(1, 2);
  const start = rest.findIndex((word) => !/^(\w+=|-$)/.test(word));
  if (start < 0) return [];
  return [rest.slice(start).concat(program === 'xargs' && input ? input.split(/\s+/).filter(Boolean) : [])];
}
