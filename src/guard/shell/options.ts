/** A program's arguments, told apart. `-fu` gives the flags `-fu`, `-f` and `-u`; `--depth=1` gives `--depth`. */
export interface Arguments {
  flags: Set<string>;
  operands: string[];
  /** Each flag that came with a value. */
  values: [flag: string, value: string][];
  /** The positions in `operands` of words that follow an option, and so may be its value. */
  doubtful: Set<number>;
}

export const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/).filter(Boolean));

export const wordTable = (table: Record<string, string>): Map<string, Set<string>> =>
  new Map(Object.entries(table).flatMap(([names, words]) => names.split(',').map((name) => [name, wordSet(words)])));

/** The options that take a value, for programs where a mistake would hide a subcommand or take text for a file. */
const VALUED = wordTable({
  git: '-C -c --git-dir --work-tree --namespace --config-env',
  'git commit,git tag,git merge,git stash,git notes': '-m --message -F --file -C -c --author --date',
  'git push': '-o --push-option --repo --receive-pack',
  'git log,git show,git diff': '-S -G -n --grep --author --format --since --until',
  'git clean': '-e --exclude',
  'grep,egrep,fgrep,git grep': '-e -f -m -A -B -C -d --regexp --file --include --exclude --exclude-dir',
  rg: '-e -f -g -t -T -m -A -B -C -r -M -j --regexp --file --glob --iglob --type --replace --max-count --max-depth',
  sed: '-e -f --expression --file',
  'awk,gawk': '-f -v -F',
  'jq,yq': '-f --from-file',
  'head,tail': '-n -c',
  'cp,mv,install,ln': '-t --target-directory -m -S',
  'rsync,tar': '-e --exclude --include --filter',
  scp: '-i -o -F -P',
  sort: '-o -k -t',
  gh: '-R --repo -t --title -b --body',
});
/** In these, `-name` is one option and not four. */
const WHOLE_WORD_OPTIONS = wordSet('find go java terraform tofu openssl ffmpeg gcc clang xcodebuild');

/** With `untilOperand`, reading ends at the first operand, and that and all after it are the operands. */
export function splitArguments(
  program: string,
  words: string[],
  { valued = VALUED.get(program), untilOperand = false } = {},
): Arguments {
  const result: Arguments = { flags: new Set(), operands: [], values: [], doubtful: new Set() };
  for (let index = 0, followsFlag = false; index < words.length; index++) {
    const word = words[index] ?? '';
    const isOperand = word.length < 2 || !word.startsWith('-');
    if (word === '--' || (isOperand && untilOperand)) {
      result.operands = result.operands.concat(words.slice(isOperand ? index : index + 1));
      break;
    }
    if (isOperand) {
      if (followsFlag && program !== 'git') result.doubtful.add(result.operands.length);
      if (result.operands.push(word) === 1) valued = VALUED.get(`${program} ${word}`) ?? valued;
      followsFlag = false;
      continue;
    }
    const [flag, attached] = readOption(word, program, valued, result.flags);
    const value = attached ?? (valued?.has(flag) ? words[++index] : undefined);
    if (value !== undefined) result.values.push([flag, value]);
    followsFlag = value === undefined;
  }
  return result;
}

/** Adds the flags in one word, and returns the last with any value that is joined to it. */
function readOption(word: string, program: string, valued: Set<string> | undefined, flags: Set<string>) {
  const equals = word.indexOf('=');
  const name = equals < 0 ? word : word.slice(0, equals);
  flags.add(name);
  if (!word.startsWith('--') && !WHOLE_WORD_OPTIONS.has(program)) {
    for (let index = 1; /[a-z\d]/i.test(name.charAt(index)); index++) {
      const flag = `-${name.charAt(index)}`;
      flags.add(flag);
      if (valued?.has(flag)) return [flag, word.slice(index + 1) || undefined] as const;
    }
  }
  return [name, equals < 0 ? undefined : word.slice(equals + 1)] as const;
}
