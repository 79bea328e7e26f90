import type { FileUse } from '../../model/fact.ts';
import { type Arguments, wordSet } from './options.ts';

/** They take text, or look at a file's name and never inside it. */
const NO_FILES = wordSet(`echo printf ls ll tree stat test [ which type command file du df find fd basename dirname
  realpath readlink cd pushd popd mkdir export unset set local declare alias read eval trap sleep kill pkill pgrep ps tr
  seq true false exit man wc ssh ssh-add ssh-keygen`);
const READERS = wordSet(`cat bat tac head tail less more nl od xxd hexdump strings base64 diff cmp comm cut paste sort
  column md5sum sha1sum sha256sum shasum source .`);
/** Their first operand is a pattern or a program, unless an option gave that. */
const PATTERN_FIRST = wordSet('grep egrep fgrep rg ag sed awk gawk jq yq');
const WRITERS = wordSet('rm rmdir unlink shred touch truncate tee chmod chown chgrp');
const COPIERS = wordSet('cp install ln rsync scp');
const GIT_READERS = wordSet('add diff show blame log cat-file apply');
const GIT_WRITERS = wordSet('rm mv checkout restore clean');
const INTERPRETER = /^(python[\d.]*|node|bun|deno|ruby|perl|php)$/;
const TEXT_OPTION = /exclude|ignore|filter|message|title|body|pattern|regexp|grep|name$/;
const OPENED_IN_CODE = /(?:open|Path|[fF]ile(?:Sync)?|read|dotenv)\(\s*(['"])([^'"\n]{1,512})\1/g;

const reads = (paths: string[]): FileUse[] => paths.map((path) => ({ path, access: 'read' }));
const writes = (paths: string[]): FileUse[] => paths.map((path) => ({ path, access: 'write' }));
const uses = (paths: string[]): FileUse[] => reads(paths).concat(writes(paths));

function valuesFor({ values }: Arguments, flags: RegExp): string[] {
  return values.filter(([flag]) => flags.test(flag)).map(([, value]) => value);
}

function filesOfSearch(program: string, args: Arguments, operands: string[]): FileUse[] {
  const scripts = valuesFor(args, /^(-f|--file|--from-file)$/);
  const hasPattern = scripts.length > 0 || valuesFor(args, /^(-e|--regexp|--expression)$/).length > 0;
  const files = operands.slice(hasPattern ? 0 : 1);
  const inPlace = /^(sed|yq)$/.test(program) && (args.flags.has('-i') || args.flags.has('--in-place'));
  return args.flags.has('--files') ? [] : reads(scripts).concat(inPlace ? uses(files) : reads(files));
}

function filesOfCopy(args: Arguments): FileUse[] {
  const [folder] = valuesFor(args, /^(-t|--target-directory)$/);
  const sources = folder ? args.operands : args.operands.slice(0, -1);
  const target = folder ?? args.operands.at(-1);
  if (target === undefined) return [];
  // The text seldom tells whether the target is a folder, so it counts as both.
  const inside = sources.map((source) => `${target}/${source.slice(source.lastIndexOf('/') + 1)}`);
  return reads(sources).concat(writes([target, ...inside]));
}

function filesOfGit(args: Arguments): FileUse[] {
  const [subcommand = '', ...operands] = args.operands;
  if (subcommand === 'grep') return filesOfSearch('grep', args, operands);
  // `HEAD:.env` names a file; `:!.env` leaves one out.
  const paths = operands.filter((word) => !word.startsWith(':')).map((word) => word.slice(word.indexOf(':') + 1));
  if (GIT_READERS.has(subcommand)) return reads(paths);
  return GIT_WRITERS.has(subcommand) && !args.flags.has('--cached') && !args.flags.has('--staged') ? writes(paths) : [];
}

/** The files that a program's arguments name. A program that is not known here may read and write each of them. */
export function operandFiles(program: string, args: Arguments, input: string | undefined): FileUse[] {
  const { operands } = args;
  if (NO_FILES.has(program)) return [];
  if (READERS.has(program)) return reads(operands).concat(writes(valuesFor(args, /^-o$/)));
  if (WRITERS.has(program)) return writes(operands);
  if (PATTERN_FIRST.has(program)) return filesOfSearch(program, args, operands);
  if (COPIERS.has(program)) return filesOfCopy(args);
  if (program === 'mv') return filesOfCopy(args).concat(writes(operands));
  if (program === 'git') return filesOfGit(args);
  if (program === 'apply_patch') {
    const patch = input ?? operands[0] ?? '';
    return writes([...patch.matchAll(/^\*\*\* (?:\w+ File|Move to): (.+)$/gm)].map((match) => match[1] ?? ''));
  }
  const values = args.values.filter(([flag]) => !TEXT_OPTION.test(flag)).map(([, value]) => value);
  // `if=FILE` for dd; `@FILE` and `name=@FILE` for curl. A word with spaces is text, unless it starts as a path does.
  const named = [...operands, ...values]
    .filter((word) => /^\.{0,2}\/[^\n]*$/.test(word) || !/\s|:\/\//.test(word))
    .map((word) => word.replace(/^(\w+=@?|@)/, ''));
  const code = INTERPRETER.test(program) ? [...operands, input ?? ''].join('\n') : '';
  return uses(named.concat([...code.matchAll(OPENED_IN_CODE)].map((match) => match[2] ?? '')));
}
