import { expect, test } from 'bun:test';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { openRig } from '../support/clients/rig.ts';
import { copyPackage } from '../support/installed.ts';
import { until } from '../support/scratch.ts';

const codexState = async (rig) => (await rig.query('{ installations { state untrustedEvents } }')).installations[1];

async function trustByCommand(rig) {
  const server = await rig.codex.appServer();
  const hooks = await server.hooks();
  await server.close();
  return Object.fromEntries(hooks.map(({ command, trustStatus }) => [command, trustStatus]));
}

test('Codex runs the hooks only after a person trusts them, and doctor agrees with it at each step', async () => {
  await using rig = openRig();
  await rig.hookline('install');
  await rig.codex.run('Hello');
  expect(await rig.query('{ hooks { id } }')).toEqual({ hooks: [] });
  expect(await rig.run(['hookline', 'doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Hooks need review'),
  });

  const terminal = await rig.codex.tui({ ready: 'Hooks need review' });
  terminal.press('2', 'Enter');
  await until(async () => (await codexState(rig)).state === 'INSTALLED');
  expect(await rig.run(['hookline', 'doctor'])).toMatchObject({ code: 0 });
  await rig.codex.run('Hello');
  expect((await rig.query('{ hooks { eventName } }')).hooks).toContainEqual({ eventName: 'Stop' });

  rig.write('.codex/config.toml', rig.read('.codex/config.toml').replace(/:stop:0:0"]\n/, '$&enabled = false\n'));
  expect(await codexState(rig)).toEqual({ state: 'UNTRUSTED', untrustedEvents: ['Stop'] });
  rig.codex.configure({ features: { ...rig.codex.features, hooks: false } });
  expect((await rig.run(['hookline', 'doctor'])).stdout).toMatch(/problem +settings .*features\.hooks = false/);
});

test("Codex's trust outlives an upgrade, and uninstall takes no trust from the hooks before or after ours", async () => {
  await using rig = openRig({}, { programs: { older: copyPackage({ version: '0.0.1' }).launcher } });
  const group = (command) => ({ hooks: [{ type: 'command', command }] });
  rig.write('.codex/hooks.json', JSON.stringify({ hooks: { Stop: [group('true before')] } }));
  await rig.run(['older', 'install', 'codex']);
  const settings = JSON.parse(rig.read('.codex/hooks.json'));
  settings.hooks.Stop.push(group('true after'));
  rig.write('.codex/hooks.json', JSON.stringify(settings));
  await rig.codex.trustHooks();

  await rig.hookline('install', 'codex');
  expect(Object.values(await trustByCommand(rig))).toEqual(['trusted', 'trusted', 'trusted']);
  await rig.hookline('uninstall');
  expect(await trustByCommand(rig)).toEqual({ 'true before': 'trusted', 'true after': 'trusted' });
});

test('after work in both clients, uninstall leaves their settings as they were and no process', async () => {
  await using rig = openRig({ 'Make a file': [{ shell: 'touch marker' }] });
  rig.write('.claude/settings.json', '{ "theme": "dark" }');
  const settings = () => ['.claude/settings.json', '.codex/config.toml'].map(rig.read);
  const before = settings();
  await rig.install();
  for (const client of Object.values(rig.clients)) await client.run('Make a file');
  await rig.hookline('uninstall');
  expect(settings()).toEqual(before);
  expect(existsSync(join(rig.home, '.codex/hooks.json'))).toBe(false);
  expect(rig.processes()).toEqual([]);
});

test('`up` offers to install on a terminal, and edits nothing without a yes', async () => {
  await using rig = openRig();
  const isInstalled = () => existsSync(join(rig.home, '.claude/settings.json'));
  const up = ['sh', '-c', 'hookline up; echo "exit code $?"; exec sleep 600'];
  await rig.hookline('up');
  for (const [keys, outcome, installs] of [
    [['Enter'], 'Nothing was changed', false],
    [['C-d'], 'Nothing was changed', false],
    [['y', 'Enter'], 'checks the whole path', true],
  ]) {
    const terminal = rig.terminal(up);
    await terminal.shows('Add its hooks to the settings of Claude Code and Codex?');
    terminal.press(...keys);
    await terminal.shows(outcome);
    await terminal.shows('exit code 0');
    expect(isInstalled()).toBe(installs);
  }
  const again = rig.terminal(up);
  await again.shows('exit code 0');
  expect(again.screen()).not.toContain('Add its hooks');
});
