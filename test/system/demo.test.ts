import { expect, test } from 'bun:test';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { startDemo } from '../support/demo.ts';
import { openDesk } from '../support/desk.ts';
import { until } from '../support/scratch.ts';
import { PAGE_KEY, signedInBy } from '../support/sign-in.ts';

test("the demo's agents obey Approve and Stop, and it leaves nothing behind", async () => {
  await using desk = openDesk();
  const { link, end } = await startDemo(desk);
  const { origin, hash } = new URL(link);
  const signIn = await fetch(`${origin}/sign-in`, {
    method: 'POST',
    headers: PAGE_KEY,
    body: JSON.stringify({ link: hash.split('=')[1] }),
  });
  const headers = { ...signedInBy(signIn), 'content-type': 'application/json' };
  const ask = async (query) =>
    (await (await fetch(`${origin}/graphql`, { method: 'POST', headers, body: JSON.stringify({ query }) })).json())
      .data;

  const approvals = await until(async () => {
    const { approvals } = await ask('{ approvals { id sessionId command diff } }');
    return approvals.length === 2 && approvals;
  });
  const { id, sessionId } = approvals.find(({ command }) => command?.startsWith('npm publish'));
  const migrating = approvals.find(({ diff }) => diff).sessionId;
  await ask(`mutation { approve(id: "${id}") { id } stopSession(sessionId: "${migrating}") { id } }`);
  await until(async () =>
    (await ask(`{ session(id: "${sessionId}") { lastReply } }`)).session.lastReply?.includes('is out'),
  );
  await until(async () =>
    (await ask(`{ session(id: "${migrating}") { lastReply } }`)).session.lastReply?.includes('I have stopped'),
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
  await expect(fetch(`${origin}/health`)).rejects.toThrow();
});
