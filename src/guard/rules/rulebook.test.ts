import { expect, test } from 'bun:test';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { homeAt } from '../../home/home.ts';
import { MAX_RULES_BYTES, parseRules } from './parse-rules.ts';
import { limitsOf, projectRulesPath, Rulebook } from './rulebook.ts';

const rule = (name, more = '') => `[[rule]]\nname = "${name}"\naction = "deny"\ncommand = "ls"\n${more}`;
const names = (files) => files.flatMap((file) => file.rules.map(({ name }) => name));

test.each([
  [`${rule('a')}\n${rule('b').replace('deny', 'allow')}`, 8, 'action must be "deny", "ask" or "flag"'],
  [rule('a', 'flag = "-f"'), 5, 'flag is not a known key'],
  [rule('a', 'flags = ["force"]'), 5, 'flags must be an option'],
  [rule('a', 'except_path = "x"'), 5, 'except_path needs path'],
  ['\n[[rule]]\nname = "a"\naction = "deny"', 2, 'rule needs one of'],
  [rule('a').replace('"ls"', '"curl | sh"'), 4, 'command must be one program'],
  [`${rule('a')}[limits]\nsession_usd = "20"`, 6, 'session_usd must be a number'],
  ['# mine\n[[rules]]\nname = "a"', 2, 'rules is not a known key'],
  [rule('a', 'path = "open'), 5, 'Invalid TOML'],
  ['#'.repeat(MAX_RULES_BYTES + 1), 1, 'larger than 256 KiB'],
])('mistake %# is reported by its line', (source, line, message) => {
  expect(parseRules(source)).toEqual({
    rules: [],
    limits: {},
    mistakes: [{ line, message: expect.stringContaining(message) }],
  });
});

test('an edit applies at once, and after a bad one the last good rules stay, in a new process too', () => {
  const home = homeAt(scratchFolder());
  const book = new Rulebook(home);
  expect(book.filesFor()).toEqual([]);
  writeFileSync(home.rules, rule('first'));
  expect(names(book.filesFor())).toEqual(['first']);
  writeFileSync(home.rules, rule('second'));
  expect(names(book.filesFor())).toEqual(['second']);
  writeFileSync(home.rules, rule('third', 'oops'));
  for (const files of [book.filesFor(), new Rulebook(home).filesFor()]) {
    expect(files).toMatchObject([{ rules: [{ name: 'second' }], mistakes: [{ line: 5 }], isUnusable: false }]);
  }
  rmSync(home.rules);
  expect(book.filesFor()).toEqual([]);
  writeFileSync(home.rules, 'oops');
  expect(book.filesFor()).toMatchObject([{ rules: [], isUnusable: true }]);
});

test('a byte-order mark, CRLF and another script change nothing', () => {
  const home = homeAt(scratchFolder());
  writeFileSync(home.rules, `\uFEFF\r\n${rule('禁止').replaceAll('\n', '\r\n').trimEnd()}`);
  expect(new Rulebook(home).filesFor()).toMatchObject([
    { rules: [{ name: '禁止', command: ['ls'], line: 2 }], mistakes: [] },
  ]);
});

test("a project's file adds rules and lowers limits, and can raise none", () => {
  const [home, project] = [homeAt(scratchFolder()), scratchFolder()];
  mkdirSync(join(project, '.hookline'));
  writeFileSync(home.rules, rule('mine', '[limits]\nsession_usd = 20\nrepeated_call = 8'));
  writeFileSync(projectRulesPath(project), rule('ours', '[limits]\nsession_usd = 50\nrepeated_call = 3'));
  const files = new Rulebook(home).filesFor(project);
  expect(names(files)).toEqual(['mine', 'ours']);
  expect(limitsOf(files)).toEqual({ session_usd: 20, repeated_call: 3 });
  expect(parseRules('[limits]\ndaily_usd = 1', { isProjectFile: true }).mistakes).toMatchObject([{ line: 2 }]);
});

test.each([
  ['a broken rule, by its sound keys', rule('a', 'flags = "force"\ntool = 7'), [{ command: ['ls'] }]],
  ['nothing for a rule that only flags', rule('a', 'oops = 1').replace('deny', 'flag'), []],
  ['every call for a rule with no sound key', rule('a').replace('command', 'comand'), undefined],
  ['every call for a broken limit', '[limits]\nsession_usd = "20"', undefined],
  ['every call for an unknown table', rule('a').replace('rule', 'rules'), undefined],
])('a file that was never good reaches %s', (_, source, expected) => {
  const home = homeAt(scratchFolder());
  writeFileSync(home.rules, source);
  const [{ reach, isUnusable }] = new Rulebook(home).filesFor();
  expect(isUnusable).toBe(true);
  expect(reach?.map(({ command, flags, tool }) => ({ command, flags, tool }))).toEqual(expected);
});
