import { describe, expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { compileRule } from '../rules/compile-rule.ts';
import { readShell } from './read-shell.ts';
import { MAX_SHELL_CHARACTERS } from './words.ts';

const read = (text) => readShell(text, '/work/shop', { HOME: '/home/dev' });
const matcher = (spec) => {
  const rule = compileRule({ name: 'r', action: 'deny', line: 1, ...spec }, '/home/dev');
  return (text) => rule.matches({ toolNames: ['Bash'], project: '/work/shop', ...read(text) });
};
const forcePush = matcher({ command: ['git push'], flags: ['--force', '-f'] });
const envFile = matcher({ path: ['**/.env*'], except_path: ['**/.env.example'] });
const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

describe('a command rule', () => {
  test.each([
    'git push -f',
    'cd x && sudo git -C . push origin main -f',
    'git -c user.name=x --no-pager --git-dir .git push --force',
    '/usr/bin/git push -uf origin',
    'true | git push --force=true',
    'echo "$(git push -f)"',
    'echo `git push -f`',
    'cat <(git push -f)',
    'cat <<EOF\n$(git push -f)\nEOF',
    'bash -lc "git push -f"',
    'bash -o pipefail -c "git push -f"',
    'sh <<EOF\ngit push -f\nEOF',
    'bash <<< "git push -f"',
    'echo git push -f | sh',
    "printf 'cd x\\ngit push -f\\n' | sh",
    "git submodule foreach --recursive 'git push -f'",
    'taskset 1 strace -f -o log git push -f',
    "hookline replay --event Stop 'git push -f'",
    'eval git push -f',
    'env -i A=1 nice -n 5 timeout -s KILL 10 git push -f',
    'env -S "git push -f"',
    'sudo -u deploy -- git push -f',
    'echo -f | xargs -n 1 git push',
    'find . -name .git -execdir git push -f \\;',
    'if true; then for r in a b; do git push $r -f; done; fi',
    'f() { git push -f; }',
    'A=1 \\git "pu"sh -\\f',
    "git $'push' -f",
    'G="git push"; F=-f; $G $F',
    'git push {-f,origin}',
    '$(which git) push -f',
    'git push \\\n  --force',
    'git push -f\nif then (',
    'print ${(f)x} (; git push -f',
  ])('catches %j', (text) => expect(forcePush(text)).toBe(true));

  test.each([
    'git commit -m "never git push --force"',
    'git commit -m "$(cat <<\'EOF\'\ngit push -f\nEOF\n)"',
    'echo git push -f',
    'grep -r "git push -f" .',
    'git push # -f',
    'git push --force-with-lease',
    'git push --follow-tags',
    'git push && rm -f x',
    'git push -o force',
    'git push -oforce',
    'git push origin -- -f',
    'git -C push status -f',
    'git --no-pager log push -f',
    'git stash push -f',
    'command -v git push -f',
    'bash -n -c "git push -f"',
  ])('lets %j pass', (text) => expect(forcePush(text)).toBe(false));

  test('needs every option that is written into the command, joined or not', () => {
    const texts = ['rm -rf x', 'rm -f -r x', 'rm x -vfr', 'rm -r x', 'rm -f x'];
    expect(texts.map(matcher({ command: ['rm -rf'] }))).toEqual([true, true, true, false, false]);
  });

  test('finds the subcommand after the options of a program that it does not know', () => {
    const texts = ['kubectl -n prod delete pod x', 'kubectl --dry delete x', 'kubectl get delete'];
    expect(texts.map(matcher({ command: ['kubectl delete'] }))).toEqual([true, true, false]);
  });

  test('with a path, looks only at the files of that command', () => {
    const texts = ['rm data/a.db', 'rm tmp; cat data/a.db'];
    expect(texts.map(matcher({ command: ['rm'], path: ['*.db'] }))).toEqual([true, false]);
  });
});

describe('a path rule', () => {
  test.each([
    'cat .env',
    'cat ../other/.env.local',
    'cat .env*',
    'cat .{env,gitignore}',
    'echo A=1 >> .env',
    'wc -l < .env',
    '{ echo a; } > .env',
    'source .env',
    'grep -n KEY .env',
    'grep -e KEY .env',
    'sed -i s/a/b/ .env',
    'cp .env.example .env',
    'git show HEAD:.env',
    'curl -d @.env localhost',
    'dd if=.env',
    'docker run --env-file=.env app',
    'for f in a .env; do cat "$f"; done',
    `python3 -c "print(open('.env').read())"`,
    "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: .env\n+A=1\n*** End Patch\nEOF",
  ])('catches %j', (text) => expect(envFile(text)).toBe(true));

  test.each([
    'cat .env.example',
    'echo .env >> .gitignore',
    'ls -la .env',
    'test -f .env',
    'grep .env .gitignore',
    'grep -r KEY --exclude .env .',
    'rg -g "!.env" KEY',
    'find . -name ".env*"',
    'git commit -m .env',
    'git check-ignore .env',
    'gh pr create --title .env',
    'node -e "console.log(process.env.HOME)"',
  ])('lets %j pass', (text) => expect(envFile(text)).toBe(false));

  test('follows cd, but not out of a subshell', () => {
    const { files } = read('cd src; (cd /etc; cat a); cat b ~/c "$HOME/d" "~/e" 2>&1');
    expect(files.map(({ path }) => path)).toEqual([
      '/etc/a',
      '/work/shop/src/b',
      '/home/dev/c',
      '/home/dev/d',
      '/work/shop/src/~/e',
    ]);
  });

  test.each([
    ['secrets', 'cat a/secrets/key', true],
    ['secrets/**', 'rm -r secrets', true],
    ['secrets/', 'cat secrets.txt', false],
    ['./build', 'rm src/build', false],
    ['./build', 'rm build/x', true],
    ['work/**', 'cat README.md', false],
    ['*.pem', 'cat /etc/ssl/.hidden/a.pem', true],
    ['~/.ssh', 'cat /home/dev/.ssh/config', true],
    ['/etc/**', 'cat ../../etc/hosts', true],
    ['秘密/*', 'cat 秘密/鍵', true],
  ])('%s on %j: %p', (pattern, text, expected) => expect(matcher({ path: [pattern] })(text)).toBe(expected));
});

describe('for any text', () => {
  const options = { seed: 4, numRuns: 400 };
  const pieces = [
    '$(',
    ')',
    '`',
    '"',
    "'",
    '\\',
    '\n',
    ';',
    '|',
    '<<E',
    '{a,b}',
    '${x:-',
    '}',
    'sudo ',
    'sh -c ',
    'a=',
    '$a',
    ' ',
  ];
  const noise = fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 4 })), { maxLength: 40 })
    .map((parts) => parts.join(''));
  const wrappers = [
    (text) => `bash -c ${quoted(text)}`,
    (text) => `sudo -E env A=1 sh -ec ${quoted(text)}`,
    (text) => `eval ${quoted(text)}`,
    (text) => `true && { ${text}; }`,
    (text) => `echo "$( ${text} )"`,
    (text) => `( ${text} ) | tee log`,
    (text) => `while false; do ${text}; done`,
  ];
  const wrapped = (text, layers) => layers.reduce((inner, wrap) => wrap(inner), text);
  const layers = fc.array(fc.constantFrom(...wrappers), { maxLength: 5 });

  test('reading ends, and every path is absolute', () => {
    fc.assert(
      fc.property(noise, (text) => read(text).files.every(({ path }) => path.startsWith('/'))),
      options,
    );
  });

  test('no wrapping hides a command', () => {
    fc.assert(
      fc.property(layers, (chosen) => forcePush(wrapped('git push -f', chosen))),
      options,
    );
  });

  test('nothing after a command hides it', () => {
    fc.assert(
      fc.property(noise, (text) => forcePush(`git push -f\n${text}`)),
      options,
    );
  });

  test('quoted text is never a command', () => {
    const commit = (text) => `git commit -m ${quoted(`${text}; git push -f`)}`;
    fc.assert(
      fc.property(noise, layers, (text, chosen) => !forcePush(wrapped(commit(text), chosen))),
      options,
    );
  });
});

describe('huge input', () => {
  test('a long script is read to its end', () => {
    expect(forcePush(`${'echo a b > c\n'.repeat(10_000)}git push -f`)).toBe(true);
    expect(read(`cat > f <<'EOF'\n${'line\n'.repeat(50_000)}EOF`).isWhole).toBe(true);
  });

  test.each([
    ['length', 'a'.repeat(MAX_SHELL_CHARACTERS + 1)],
    ['commands', 'a;'.repeat(50_000)],
    ['wrappers', `${'sudo '.repeat(20_000)}git push -f`],
    ['evals', `${'eval '.repeat(20_000)}git push -f`],
    ['substitutions', `${'$('.repeat(2000)}git push -f${')'.repeat(2000)}`],
    ['subshells', `${'( '.repeat(2000)}git push -f${' )'.repeat(2000)}`],
    ['expansion', `a=${'x'.repeat(4000)}; echo ${'$a'.repeat(100_000)}`],
  ])('past the limit on %s, the reading says that it is not whole', (_, text) =>
    expect(read(text).isWhole).toBe(false),
  );

  test('doubling variables and braces stay small', () => {
    const { invocations } = read(`a=x; ${'a=$a$a; '.repeat(60)} echo $a ${'{a,b}'.repeat(60)}`);
    expect(invocations.at(-1).operands.join('').length).toBeLessThan(20_000);
  });
});
