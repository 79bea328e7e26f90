import { afterAll, afterEach, beforeAll, expect, test } from 'bun:test';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { openHookline } from '../support/daemon.ts';
import { programOfVersion } from '../support/installed.ts';

let desk;
let installed;

beforeAll(async () => {
  desk = openHookline({ programs: { claude: programOfVersion('2.1.358') } });
  await desk.hookline('install', 'claude');
  installed = desk.read('.claude/settings.json');
});
afterEach(() => {
  desk.write('.claude/settings.json', installed);
  for (const name of ['shop/.claude', '.claude/plugins', '.hookline/rules.toml'])
    rmSync(join(desk.home, name), { recursive: true, force: true });
});
afterAll(() => desk[Symbol.asyncDispose]());

/** Each problem as `check: message fix`. */
async function problems() {
  const { code, stdout } = await desk.run(['hookline', 'doctor', '--json']);
  const found = JSON.parse(stdout).findings.filter(({ status }) => status === 'problem');
  expect(code).toBe(found.length > 0 ? 1 : 0);
  return found.map(({ check, message, fix }) => `${check}: ${message} ${fix}`);
}

function editSettings(edit) {
  const settings = JSON.parse(installed);
  edit(settings);
  desk.write('.claude/settings.json', JSON.stringify(settings, null, 2));
}

test('a sound installation passes, by CLI and GraphQL, and the test event is in no history', async () => {
  expect(await desk.hookline('doctor')).toMatch(
    /ok +delivery +An event sent through Claude Code's hook command was stored/,
  );
  const data = await desk.graphql(
    '{ doctor { check status } installations { client version state } sessions { id } hooks { id } }',
  );
  expect(data.doctor).toContainEqual({ check: 'delivery', status: 'OK' });
  expect(data.installations[0]).toEqual({ client: 'claude-code', version: '2.1.358', state: 'INSTALLED' });
  expect(await desk.graphql('{ sessions { id } hooks { id } }')).toEqual({ sessions: [], hooks: [] });
});

test('missing, edited and doubled hooks are found, and the fix that is named works', async () => {
  editSettings(({ hooks }) => {
    delete hooks.Interrupt;
    hooks.PreToolUse[0].hooks[0].async = true;
    hooks.Stop.push(hooks.Stop[0]);
  });
  expect(await problems()).toEqual([
    expect.stringMatching(/^hooks: .* no hook for Interrupt.*`hookline install claude`/),
    expect.stringMatching(/^hooks: .*doubled, edited .*PreToolUse, Stop/),
  ]);
  await desk.hookline('install', 'claude');
  expect(await problems()).toEqual([]);
});

test("settings that drop all hooks are found by line, the project's too", async () => {
  editSettings(({ hooks }) => hooks.PreToolUse.push({ hooks: [{ type: 'http' }] }));
  desk.write('shop/.claude/settings.local.json', '{\n"disableAllHooks": true}');
  expect(await problems()).toEqual([
    expect.stringMatching(/^settings: .*\/\.claude\/settings\.json, line \d+/),
    expect.stringMatching(/^settings: .*settings\.local\.json, line 2: disableAllHooks/),
  ]);
});

test("a copy of the hooks in a plugin, and another home's hooks, are double installs", async () => {
  desk.write('.claude/plugins/copy/hooks/hooks.json', installed);
  editSettings(({ hooks }) =>
    hooks.Stop.push(JSON.parse(JSON.stringify(hooks.Stop[0]).replace(desk.paths.root, '/old/home'))),
  );
  expect(await problems()).toEqual([
    expect.stringContaining("HOOKLINE_HOME='/old/home' hookline uninstall claude"),
    expect.stringMatching(/^settings: .*plugins\/copy.*recorded twice/),
  ]);
});

test('no hooks at all, and a mistake in the rules, are problems', async () => {
  desk.write('.claude/settings.json', '{}');
  desk.write('.hookline/rules.toml', '\n[[rule]\n');
  expect(await problems()).toEqual([
    expect.stringMatching(/^guard: .*rules\.toml.*line 2/),
    expect.stringMatching(/^hooks: Claude Code is neither recorded live nor guarded/),
  ]);
});

test('a hook that succeeds without delivering is found', async () => {
  const script = '.hookline/runtime/current/bin/hook.sh';
  const intact = desk.read(script);
  await desk.hookline('up');
  desk.write(script, 'exit 0');
  expect(await problems()).toEqual([expect.stringMatching(/^delivery: .* was not stored/)]);
  desk.write(script, intact);
});

test('a daemon that cannot start is one problem, with its cause', async () => {
  await desk.hookline('down');
  renameSync(desk.paths.key, `${desk.paths.key}.away`);
  expect(await problems()).toEqual([expect.stringMatching(/^daemon: .*master\.key is missing/)]);
  renameSync(`${desk.paths.key}.away`, desk.paths.key);
});
