import { afterAll, beforeAll, expect, test } from 'bun:test';
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Command } from 'commander';
import { buildSchema } from 'graphql';
import { startHookline } from '../support/daemon.ts';

const ID = '0199aaaa-bbbb-cccc-dddd-123456789abc';
const PROMPT = 'Fix \x1b]0;owned\x07 the \u202ecart 价格\n```\n<img src=x>';
const PAYLOADS = [
  { hook_event_name: 'UserPromptSubmit', prompt: PROMPT },
  { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_use_id: 'c', tool_input: { command: 'npm \x1b[2Jtest' } },
  { hook_event_name: 'PostToolUseFailure', tool_name: 'Bash', tool_use_id: 'c', error: 'Exit code 1\n\x9b31m' },
  { hook_event_name: 'Stop', last_assistant_message: 'It fails.' },
].map((fields) => ({ session_id: ID, prompt_id: 'p', cwd: '/work/shop', ...fields }));
let hookline;

beforeAll(async () => {
  hookline = await startHookline();
  for (const payload of PAYLOADS) await hookline.post(payload);
});
afterAll(() => hookline[Symbol.asyncDispose]());

test('every command has a description and an example', async () => {
  const folder = join(import.meta.dir, '../../src/cli/commands');
  for (const file of readdirSync(folder)) {
    const command = new Command(basename(file, '.ts'));
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) });
    (await import(join(folder, file))).default(command);
    command.outputHelp();
    expect([file, command.description() !== '', /Examples?:\n.*hookline /.test(help)]).toEqual([file, true, true]);
  }
});

test('exit codes tell a failure from wrong usage', async () => {
  const codeOf = async (...args) => (await hookline.run(['hookline', ...args])).code;
  const commands = [
    ['--help'],
    ['show', 'missing'],
    ['query', '{ nothing }'],
    ['show'],
    ['sessions', '-n', 'x'],
    ['nothing'],
  ];
  expect(await Promise.all(commands.map((args) => codeOf(...args)))).toEqual([0, 1, 1, 2, 2, 2]);
});

test('sessions and show print recorded text without its control characters', async () => {
  const [list, shown] = await Promise.all([hookline.hookline('sessions'), hookline.hookline('show', '56789abc')]);
  expect(list).toMatch(/56789abc +idle +claude-code +shop .* Fix .*价格/);
  for (const part of ['failed', 'Exit code 1', 'It fails.', 'cost unknown']) expect(shown).toContain(part);
  for (const control of ['\x1b', '\x07', '\x9b', '\u202e']) expect(list + shown).not.toContain(control);
  expect(JSON.parse(await hookline.hookline('show', '0199', '--json')).conversation[0].content).toBe(PROMPT);
  expect(JSON.parse(await hookline.hookline('sessions', '--json', '--client', 'codex'))).toEqual([]);
});

test('on a terminal the table is coloured and fits the width', async () => {
  let screen = '';
  const terminal = { cols: 80, rows: 24, data: (_, bytes) => (screen += Buffer.from(bytes)) };
  await hookline.post({ session_id: 'wide', hook_event_name: 'UserPromptSubmit', prompt: '价格 '.repeat(100) });
  await hookline.spawn(['hookline', 'sessions'], { terminal, stderr: undefined }).exited;
  expect(screen).toContain('\x1b[');
  expect(Math.max(...screen.split('\r\n').map((line) => Bun.stringWidth(line)))).toBeWithin(70, 81);
});

test('export gives back every payload, or Markdown in which recorded text is no markup', async () => {
  const lines = (await hookline.hookline('export', ID, '--format', 'jsonl')).trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).payload)).toEqual(PAYLOADS);
  await hookline.hookline('export', ID, '-o', 'out.md');
  const html = Bun.markdown.html(hookline.read('shop/out.md'));
  expect(html).toContain('&lt;img src=x&gt;');
  expect(html).toContain('It fails.');
});

test('schema prints a valid schema', async () => {
  expect(
    Object.keys(
      buildSchema(await hookline.hookline('schema'))
        .getQueryType()
        .getFields(),
    ),
  ).toContain('hooksPaged');
});

test('an export over an existing file is private, and redirected output is appended whole', async () => {
  hookline.write('shop/old.md', 'Older', { mode: 0o644 });
  await hookline.hookline('export', ID, '-o', 'old.md');
  expect(statSync(join(hookline.project, 'old.md')).mode & 0o777).toBe(0o600);
  await hookline.run(['sh', '-c', `echo Before > shown; hookline show ${ID} >> shown`]);
  expect(hookline.read('shop/shown')).toBe(`Before\n${await hookline.hookline('show', ID)}`);
});
