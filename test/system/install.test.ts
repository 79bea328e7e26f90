import { expect, test } from 'bun:test';
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { openDesk } from '../support/desk.ts';
import { hooksIn, programOfVersion, runInstalledHook } from '../support/installed.ts';
import { until } from '../support/scratch.ts';

const theirs = { matcher: 'Bash', hooks: [{ type: 'command', command: 'other-tool check' }] };
const SETTINGS = `{
    "theme": "dark", "enabledPlugins": {"notes@market": true},
    "hooks": {"PreToolUse": [${JSON.stringify(theirs)}], "Stop": [ ]}
}`;
const withClaude = (version, options) => openDesk({ ...options, programs: { claude: programOfVersion(version) } });
const eventsIn = (desk) => Object.keys(hooksIn(desk));

test('settings are kept, a second install changes nothing, and uninstall restores the file', async () => {
  await using desk = withClaude('2.1.358');
  desk.write('.claude/settings.json', SETTINGS);
  desk.write('.codex/config.toml', '');

  expect(await desk.hookline('install')).toContain('They do not run until you trust them');
  const installed = desk.read('.claude/settings.json');
  expect(JSON.parse(installed)).toMatchObject({ theme: 'dark', enabledPlugins: { 'notes@market': true } });
  expect(hooksIn(desk).PreToolUse).toEqual([theirs, expect.anything()]);
  expect(desk.read('.claude/settings.json.hookline-backup')).toBe(SETTINGS);
  expect(desk.read('.codex/config.toml')).toBe('');

  const state = () => [
    statSync(join(desk.home, '.claude/settings.json')).mtimeMs,
    readdirSync(join(desk.home, '.hookline/runtime')),
  ];
  const before = state();
  expect(await desk.hookline('install')).toContain('already');
  expect(state()).toEqual(before);

  await desk.hookline('up');
  await desk.hookline('uninstall', 'codex');
  expect(readdirSync(join(desk.home, '.codex'))).toEqual(['config.toml']);
  expect(JSON.parse(await desk.hookline('status')).running).toBe(true);

  await desk.hookline('uninstall');
  expect(desk.read('.claude/settings.json')).toBe(SETTINGS);
  expect(readdirSync(join(desk.home, '.claude'))).toEqual(['settings.json']);
  expect(desk.processes()).toEqual([]);
  expect(['runtime', 'data/store.db'].map((name) => existsSync(join(desk.home, '.hookline', name)))).toEqual([
    false,
    true,
  ]);
});

test('a link into a dotfiles folder stays a link, and its target keeps its mode', async () => {
  await using desk = openDesk();
  const [link, target] = [join(desk.home, '.claude/settings.json'), join(desk.home, 'dotfiles/claude.json')];
  desk.write('dotfiles/claude.json', SETTINGS);
  chmodSync(target, 0o664);
  mkdirSync(join(desk.home, '.claude'));
  symlinkSync('../dotfiles/claude.json', link);

  await desk.hookline('install', 'claude');
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(desk.read('dotfiles/claude.json')).toContain('hookline_client');
  expect(statSync(target).mode & 0o777).toBe(0o664);
  expect(readdirSync(join(desk.home, 'dotfiles'))).toEqual(['claude.json']);
});

test('settings that do not parse are left untouched, as are all others, and the message names the line', async () => {
  await using desk = openDesk();
  const broken = '{\n  "hooks": {}\n  "description": "mine"\n}\n';
  desk.write('.claude/settings.json', SETTINGS);
  desk.write('.codex/hooks.json', broken);
  expect(await desk.run(['hookline', 'install'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('hooks.json, line 3'),
  });
  expect([desk.read('.claude/settings.json'), desk.read('.codex/hooks.json')]).toEqual([SETTINGS, broken]);
  expect(await desk.hookline('uninstall')).toContain('no hooks to take out');
});

test('a dry run shows the diff and writes nothing', async () => {
  await using desk = openDesk();
  desk.write('.claude/settings.json', '{\n  "theme": "dark"\n}\n');
  const diff = await desk.hookline('install', '--dry-run');
  expect(diff).toContain('-  "theme": "dark"\n+  "theme": "dark",\n+  "hooks": {');
  expect(desk.read('.claude/settings.json')).toBe('{\n  "theme": "dark"\n}\n');
  expect(existsSync(join(desk.home, '.hookline'))).toBe(false);
});

test('with no client in sight, install says how to name one; a wrong name is wrong usage', async () => {
  await using desk = openDesk({ env: { PATH: '/nowhere' } });
  const run = (...args) => desk.run([join(desk.bin, 'node'), join(desk.bin, 'hookline'), ...args]);
  expect(await run('install')).toMatchObject({ code: 1, stderr: expect.stringContaining('hookline install claude') });
  expect(await run('install', 'cursor')).toMatchObject({ code: 2 });
});

test('only safe events are registered, and the slow ones on request', async () => {
  await using desk = withClaude('2.1.358');
  await desk.hookline('install');
  expect(eventsIn(desk)).toContainValues(['SessionStart', 'PreSkillShellCommand', 'Interrupt', 'PostToolBatch']);
  expect(eventsIn(desk)).not.toContain('MessageDisplay');
  await desk.hookline('install', '--all-events');
  expect(eventsIn(desk)).toContain('MessageDisplay');
  expect(eventsIn(desk).filter((event) => event.startsWith('Worktree'))).toEqual([]);
  expect(await desk.hookline('install', '--dry-run')).toBe('Nothing would change.\n');
  expect(await desk.hookline('install', '--no-all-events', '--dry-run')).toContain('-    "MessageDisplay"');
});

test('an older client gets no event that it does not know', async () => {
  await using desk = withClaude('2.0.43');
  const diff = await desk.hookline('install', '--dry-run');
  expect(diff).toContain('"SubagentStart"');
  for (const later of ['PermissionRequest', 'PostToolUseFailure', 'Interrupt']) expect(diff).not.toContain(later);
});

test("with no command to ask, the client's latest transcript tells its version", async () => {
  await using desk = openDesk();
  desk.write('.claude/settings.json', '{}');
  expect(await desk.hookline('install', '--dry-run')).not.toContain('PreSkillShellCommand');
  const lines = [
    { type: 'user', version: '2.1.332' },
    { type: 'user', toolUseResult: { version: '9.0.0' } },
  ];
  desk.write('.claude/projects/shop/one.jsonl', `${lines.map((line) => JSON.stringify(line)).join('\n')}\n{"ty`);
  const diff = await desk.hookline('install', '--dry-run');
  expect(diff).toContain('"PreSkillShellCommand"');
  expect(diff).not.toContain('"Interrupt"');
});

test('CLAUDE_CONFIG_DIR and further folders are honoured, and uninstall finds them without being told', async () => {
  await using desk = openDesk();
  desk.write('work/settings.json', '{}');
  desk.write('.hookline/config.toml', 'folders.claude-code = ["~/work"]');
  await desk.run(['hookline', 'install', 'claude'], { env: { CLAUDE_CONFIG_DIR: join(desk.home, 'elsewhere') } });
  for (const folder of ['elsewhere', 'work']) expect(desk.read(`${folder}/settings.json`)).toContain('hookline_client');
  expect(existsSync(join(desk.home, '.claude'))).toBe(false);

  desk.write('.hookline/config.toml', 'broken');
  await desk.hookline('uninstall');
  expect([readdirSync(join(desk.home, 'elsewhere')), desk.read('work/settings.json')]).toEqual([[], '{}']);
});

test('HOOKLINE_KEY is saved for the hooks, which have no environment; another key is refused', async () => {
  await using desk = openDesk();
  const [key, other] = [1, 2].map((byte) => Buffer.alloc(32, byte).toString('base64'));
  const install = (HOOKLINE_KEY) => desk.run(['hookline', 'install', 'claude'], { env: { HOOKLINE_KEY } });
  expect((await install(key)).stdout).toContain('HOOKLINE_KEY was saved');
  expect(desk.read('.claude/settings.json')).not.toContain(key);
  await runInstalledHook(desk, {});
  expect(await desk.query('{ hooks { sessionId } }')).toEqual({ hooks: [{ sessionId: 'one' }] });
  expect(await install(other)).toMatchObject({ code: 1, stderr: expect.stringContaining('is not the key in') });
  expect(desk.read('.hookline/master.key').trim()).toBe(key);
});

test('two folders that link to one file get one set of hooks', async () => {
  await using desk = openDesk();
  desk.write('.claude/settings.json', SETTINGS);
  desk.write('.hookline/config.toml', 'folders.claude-code = ["~/work"]');
  mkdirSync(join(desk.home, 'work'));
  symlinkSync('../.claude/settings.json', join(desk.home, 'work/settings.json'));
  await desk.hookline('install', 'claude');
  expect(hooksIn(desk).Stop).toHaveLength(1);
  await desk.hookline('uninstall');
  expect(desk.read('work/settings.json')).toBe(SETTINGS);
});

test("install names a fault in Codex's config.toml, and leaves a foreground daemon running", async () => {
  await using desk = openDesk();
  desk.write('.codex/config.toml', '\nmodel =\n');
  const serve = desk.spawn(['hookline', 'serve']);
  const pid = () => desk.hookline('status').then((status) => JSON.parse(status).pid);
  const before = await until(pid);
  expect(await desk.hookline('install', 'codex')).toMatch(/will not run.*config\.toml, line 2/);
  expect([await pid(), serve.exitCode]).toEqual([before, null]);
});
