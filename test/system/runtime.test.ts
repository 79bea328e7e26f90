import { expect, test } from 'bun:test';
import { existsSync, readdirSync, readlinkSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { openHookline } from '../support/daemon.ts';
import { copyPackage, plantBunSettings, runInstalledHook } from '../support/installed.ts';
import { until } from '../support/scratch.ts';

const SILENT = { code: 0, stdout: '', stderr: '' };
const hookCount = async (desk) => (await desk.query('{ hooks(limit: 100) { id } }')).hooks.length;
const tenStops = (desk) => Promise.all(Array.from({ length: 10 }, () => runInstalledHook(desk, {})));

test('hooks work with spaces, quotes and 120 characters in the paths of the home and the package', async () => {
  const name = `it's a "long" $HOME \`path\` ü ${'x'.repeat(120)}`;
  await using desk = openHookline({ homeName: name, programs: { hookline: copyPackage({ name }).launcher } });
  await desk.hookline('install', 'claude');
  expect(await runInstalledHook(desk, {})).toEqual(SILENT);
  await until(() => existsSync(desk.paths.daemonInfo));
  expect(await runInstalledHook(desk, {}, { shell: '/bin/bash' })).toEqual(SILENT);
  expect(await hookCount(desk)).toBe(2);
});

test('with the package deleted, hooks record, start the daemon, and the runtime has a CLI', async () => {
  const { folder, launcher } = copyPackage();
  await using desk = openHookline({ programs: { hookline: launcher } });
  await desk.hookline('install', 'claude');
  rmSync(folder, { recursive: true });

  expect(await tenStops(desk)).toEqual(Array(10).fill(SILENT));
  await until(() => existsSync(desk.paths.daemonInfo));
  expect(desk.info().entry).toStartWith(desk.paths.runtime);
  const cli = join(desk.paths.runtime, 'current/bin/hookline.sh');
  expect(JSON.parse((await desk.run([cli, 'query', '{ hooks { id } }'])).stdout).data.hooks).toHaveLength(10);
  expect(await desk.run([cli, 'uninstall'])).toMatchObject({ code: 0, stderr: '' });
  expect(desk.processes()).toEqual([]);
});

test('with the runtime damaged or the home deleted, hooks succeed in silence; install repairs it', async () => {
  await using desk = openHookline();
  await desk.hookline('install', 'claude');
  for (const file of ['src/hook/main.js', 'bin/exec-bun.sh', 'bun']) {
    rmSync(join(desk.paths.runtime, 'current', file));
    expect(await runInstalledHook(desk, {})).toEqual(SILENT);
  }
  await desk.hookline('install', 'claude');
  await runInstalledHook(desk, {});
  expect(await hookCount(desk)).toBe(1);

  await desk.hookline('down');
  rmSync(desk.paths.root, { recursive: true });
  expect(await tenStops(desk)).toEqual(Array(10).fill(SILENT));
  expect(existsSync(desk.paths.root)).toBe(false);
});

test("a project's bunfig.toml, .env and tsconfig.json, and BUN_OPTIONS, steer no hook, daemon or CLI", async () => {
  await using desk = openHookline();
  const env = plantBunSettings(desk);
  await desk.run(['hookline', 'install', 'claude'], { env });
  expect(await runInstalledHook(desk, {}, { env })).toEqual(SILENT);
  await until(() => existsSync(desk.paths.daemonInfo));
  for (const cli of ['hookline', join(desk.paths.runtime, 'current/bin/hookline.sh')]) {
    expect((await desk.run([cli, 'query', '{ hooks { sessionId } }'], { env })).stdout).toContain('"one"');
  }
  expect(desk.has('hijacked')).toBe(false);

  await desk.run([process.execPath, '-e', '0']);
  expect(desk.has('hijacked')).toBe(true);
});

test('a newer CLI swaps the runtime and the daemon under running hooks, and an older one does not', async () => {
  const older = copyPackage({ version: '0.0.1' }).launcher;
  await using desk = openHookline({ programs: { older } });
  const current = () => readlinkSync(join(desk.paths.runtime, 'current'));
  await desk.run(['older', 'install', 'claude']);
  await desk.run(['older', 'up']);
  const [settings, oldDaemon, oldRuntime] = [desk.read('.claude/settings.json'), desk.info(), current()];
  expect(oldDaemon.version).toBe('0.0.1');
  desk.write('.hookline/runtime/0.0.0_unused/bun', '');
  for (const name of ['0.0.0_unused', oldRuntime]) utimesSync(join(desk.paths.runtime, name), 0, 0);

  const upgrade = desk.hookline('up');
  let sent = 0;
  for (; sent < 90 && Bun.peek.status(upgrade) === 'pending'; sent++)
    expect(await runInstalledHook(desk, {})).toEqual(SILENT);
  await upgrade;

  const { version } = desk.info();
  expect(version).not.toBe('0.0.1');
  expect(desk.processes()).not.toContain(oldDaemon.pid);
  expect(await hookCount(desk)).toBe(sent);
  expect(
    readdirSync(desk.paths.runtime)
      .filter((name) => /^\d/.test(name))
      .sort(),
  ).toEqual([oldRuntime, current()]);

  expect(await desk.run(['older', 'install', 'claude'])).toMatchObject({ code: 0 });
  expect([current().split('_')[0], desk.info().version]).toEqual([version, version]);
  expect(desk.read('.claude/settings.json')).toBe(settings);
});
