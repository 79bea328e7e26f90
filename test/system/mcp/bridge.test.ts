import { expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startHookline } from '../../support/daemon.ts';
import { PACKAGE_ROOT } from '../../support/installed.ts';

test('the commands in docs/bridge.md record a prompt and stop the next call', async () => {
  await using hookline = await startHookline();
  const [, script] = /```sh\n(.*?)```/s.exec(readFileSync(join(PACKAGE_ROOT, 'docs/bridge.md'), 'utf8'));
  const env = { HOOKLINE_URL: hookline.info().url };
  const { stdout, stderr } = await hookline.run(['sh', '-ec', script], { cwd: PACKAGE_ROOT, env });
  expect([stderr, JSON.parse(stdout.trim().split('\n').at(-1)).hookSpecificOutput.permissionDecisionReason]).toEqual([
    '',
    'runtime_stopped',
  ]);
  expect((await hookline.graphql('{ session(id: "s1") { client chat { content } } }')).session).toEqual({
    client: 'bridge',
    chat: [{ content: 'Tidy up' }, { content: '{"command":"ls"}' }],
  });
});
