import { expect, test } from 'bun:test';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { startDemo } from '../support/demo.ts';
import { openDesk } from '../support/desk.ts';
import { until } from '../support/scratch.ts';

test("the demo's agents obey Approve and Stop, and it leaves nothing behind", async () => {
  await using desk = openDesk();
  const { link, end } = await startDemo(desk);
  const { origin, hash } = new URL(link);
  const signIn = await fetch(`${origin}/sign-in`, {
    method: 'POST',
    body: JSON.stringify({ link: hash.split('=')[1] }),
  });
  const headers = { cookie: signIn.headers.get('set-cookie').split(';')[0], 'content-type': 'application/json' };
  const ask = async (query) =>
    (await (await fetch(`${origin}/graphql`, { method: 'POST', headers, body: JSON.stringify({ query }) })).json())
      .data;

  const { id, sessionId } = await until(async () =>
    (await ask('{ approvals { id sessionId command } }')).approvals.find(({ command }) =>
      command?.startsWith('npm publish'),
    ),
  );
  const { sessions } = await ask('{ sessions(live: true) { id title } }');
  const coupons = sessions.find(({ title }) => title.includes('coupons')).id;
  await ask(`mutation { approve(id: "${id}") { id } stopSession(sessionId: "${coupons}") { id } }`);
  await until(async () =>
    (await ask(`{ session(id: "${sessionId}") { lastReply } }`)).session.lastReply?.includes('is out'),
  );
  await until(
    async () =>
      (await ask(`{ session(id: "${coupons}") { control { status } } }`)).session.control.status === 'STOPPED',
  );

  await until(async () => (await ask('{ sessionCount }')).sessionCount > 60);
  expect(
    await ask(
      '{ isDemo drift { message } gaps { id } importStatus { damagedLineCount } usage { totals { unpricedModels } } }',
    ),
  ).toEqual({
    isDemo: true,
    drift: [],
    gaps: [],
    importStatus: { damagedLineCount: 0 },
    usage: { totals: { unpricedModels: [] } },
  });

  expect(await end()).toBe(0);
  expect(readdirSync(desk.env.TMPDIR)).toEqual([]);
  expect(existsSync(join(desk.home, '.hookline'))).toBe(false);
  expect(fetch(`${origin}/health`)).rejects.toThrow();
});
