import { expect, test } from 'bun:test';
import { openRig } from '../support/clients/rig.ts';
import { ruleText } from '../support/guarded.ts';
import { until } from '../support/scratch.ts';

/** Claude Code refuses this mode to root, so root runs this file again under another user id, with the same files. */
async function runAsOrdinaryUser() {
  const asUser = ['unshare', '--user', '--map-user=65534', '--map-group=65534'];
  const { PATH, HOOKLINE_TEST_ALLOW_NETWORK } = process.env;
  const child = Bun.spawn([...asUser, process.execPath, 'test', '--timeout', '120000', import.meta.path], {
    env: { PATH, HOOKLINE_TEST_ALLOW_NETWORK },
    stderr: 'pipe',
  });
  expect(await child.stderr.text()).toMatch(/ 1 pass\n 0 fail/);
}

test('an ask rule waits for a person when Claude Code bypasses permissions', async () => {
  if (process.getuid() === 0) return runAsOrdinaryUser();
  const files = ['refused', 'approved'];
  await using rig = openRig({ 'Make files': ['free', ...files].map((file) => ({ shell: `touch ${file}` })) });
  rig.write('.hookline/rules.toml', ruleText('ask', `path = ${JSON.stringify(files)}`));
  await rig.hookline('install', 'claude');
  const request = () => until(async () => (await rig.query('{ approvals { id } }')).approvals[0]?.id);

  const running = rig.claude.run('Make files', { mode: 'bypassPermissions', allow: [] });
  await rig.hookline('deny', await request());
  const second = await request();
  expect(['free', ...files].map(rig.has)).toEqual([true, false, false]);
  await rig.hookline('approve', second);
  await running;
  expect(files.map(rig.has)).toEqual([false, true]);
});
