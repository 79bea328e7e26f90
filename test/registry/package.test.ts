// What users really get: the package as npm delivers it, with its libraries from the registry, far from the checkout.
import { beforeAll, expect, test } from 'bun:test';
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { openDesk } from '../support/desk.ts';
import { PACKAGE_ROOT, plantBunSettings, runInstalledHook } from '../support/installed.ts';
import { npmSettings } from '../support/preload.ts';
import { scratchFolder, until } from '../support/scratch.ts';

const sources = {};
let packed;

function succeed(command, cwd) {
  const { success, stdout, stderr } = Bun.spawnSync(command, { cwd, env: { ...process.env, ...npmSettings } });
  if (!success) throw new Error(`${command.join(' ')} failed:\n${stderr}`);
  return stdout.toString();
}

/** A repository of the working tree as it is now, uncommitted changes included. */
function repositoryOfCheckout() {
  const repository = scratchFolder();
  const ignored = /\/(\.git|node_modules)$/;
  cpSync(PACKAGE_ROOT, repository, { recursive: true, filter: (path) => !ignored.test(path) });
  const git = ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  for (const step of [['init'], ['add', '.'], ['commit', '-m', 'All']]) succeed([...git, ...step], repository);
  return repository;
}

/** The daemon builds the dashboard from its libraries, so this fails if one of them was left behind. */
async function expectDashboard(status) {
  const page = await (await fetch(status.url)).text();
  const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], status.url));
  expect([script.status, script.headers.get('content-type')]).toEqual([200, expect.stringContaining('javascript')]);
}

beforeAll(() => {
  const folder = scratchFolder();
  [packed] = Object.values(JSON.parse(succeed(['npm', 'pack', '--json', '--pack-destination', folder], PACKAGE_ROOT)));
  sources.tarball = join(folder, packed.filename);
  sources['git URL'] = `git+file://${repositoryOfCheckout()}`;
});

test('the tarball holds the product and no test', () => {
  const paths = packed.files.map(({ path }) => path);
  expect(paths).toContainValues(['LICENSE', 'bin/package.json', 'bin/hook.sh', 'bunfig.toml', 'docs/install.md']);
  expect(paths.filter((path) => /^(test|bench)\/|\.test\.tsx?$/.test(path))).toEqual([]);
});

test.each([
  ['tarball', 'globally'],
  ['tarball', 'into a project'],
  ['git URL', 'globally'],
  ['git URL', 'into a project'],
])('from a %s, installed %s, it records and answers, also once npm has removed it', async (source, how) => {
  const prefix = join(scratchFolder(), 'npm prefix');
  const isGlobal = how === 'globally';
  const launcher = join(prefix, isGlobal ? 'bin/hookline' : 'node_modules/.bin/hookline');
  await using desk = openDesk({ programs: { hookline: launcher } });
  mkdirSync(prefix);
  // The project's own, older GraphQL and Zod take the places where npm would have put ours.
  const what = isGlobal ? ['--global', sources[source]] : [sources[source], 'graphql@16', 'zod@3'];
  succeed(['npm', 'install', '--prefer-offline', '--no-audit', '--prefix', prefix, ...what], prefix);
  plantBunSettings(desk);

  expect(await desk.hookline('schema')).toContain('type Query');
  await desk.hookline('up');
  expect(await desk.query('{ hooks { id } }')).toEqual({ hooks: [] });
  await expectDashboard(JSON.parse(await desk.hookline('status')));
  await desk.hookline('install', 'claude');
  await runInstalledHook(desk, { hook_event_name: 'UserPromptSubmit', prompt: 'Add tax' });
  expect(await desk.query('{ hooks { prompt } }')).toEqual({ hooks: [{ prompt: 'Add tax' }] });
  expect(await desk.hookline('doctor')).toContain('was stored');

  rmSync(prefix, { recursive: true });
  const cli = (...args) => desk.run([join(desk.home, '.hookline/runtime/current/bin/hookline.sh'), ...args]);
  const daemon = async () => JSON.parse((await cli('status')).stdout);
  process.kill((await daemon()).pid, 'SIGKILL');
  await until(async () => !(await daemon()).running);
  expect(await runInstalledHook(desk, {})).toEqual({ code: 0, stdout: '', stderr: '' });
  await until(async () => (await daemon()).running);
  expect(JSON.parse((await cli('query', '{ hooks { id } }')).stdout).data.hooks).toHaveLength(2);
  await expectDashboard(await daemon());
  await until(async () => (await cli('search', 'tax')).stdout.includes('Add'));
  expect(await cli('--help')).toMatchObject({ code: 0, stderr: '' });
  expect(desk.has('hijacked')).toBe(false);
});
