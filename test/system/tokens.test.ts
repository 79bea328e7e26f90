import { afterAll, beforeAll, expect, test } from 'bun:test';
import { startHookline } from '../support/daemon.ts';
import { claudeSession, jsonLines } from '../support/transcripts.ts';

let hookline;
beforeAll(async () => {
  hookline = await startHookline();
});
afterAll(() => hookline[Symbol.asyncDispose]());

const bearer = (token) => ({ authorization: `Bearer ${token}` });
const issue = async (client) =>
  (await hookline.graphql(`mutation { createToken(client: "${client}") { secret } }`)).createToken.secret;
const prompt = (session_id) => ({ session_id, hook_event_name: 'UserPromptSubmit', prompt: 'Hello' });

test('a token is printed once, listed without its secret, and ends when it is revoked', async () => {
  const printed = await hookline.hookline('token', 'create', '--client', 'codex', '--name', 'build box');
  expect(printed).toMatch(/^hookline_[\w-]{43}\n$/);
  const headers = bearer(printed.trim());
  await hookline.post(prompt('by-token'), { headers });
  expect(await hookline.graphql('{ session(id: "by-token") { client } }')).toEqual({ session: { client: 'codex' } });

  const listed = await hookline.hookline('token', 'list', '--json');
  expect(JSON.parse(listed)).toMatchObject([{ kind: 'codex', name: 'build box' }]);
  expect(listed).not.toContain(printed.trim());
  expect((await hookline.run(['grep', '-rqF', '-e', printed.trim().slice(9), hookline.paths.root])).code).toBe(1);

  await hookline.hookline('token', 'revoke', String(JSON.parse(listed)[0].id));
  await expect(hookline.post(prompt('by-token'), { headers })).rejects.toThrow('401');
  expect(await hookline.graphql('{ tokens { id } }')).toEqual({ tokens: [] });
});

test('wrong usage and an unknown token are told apart', async () => {
  expect((await hookline.run(['hookline', 'token', 'create', '--client', 'vim'])).code).toBe(2);
  expect(await hookline.run(['hookline', 'token', 'revoke', '999'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no token 999'),
  });
});

test.each(['claude-code', 'codex', 'bridge'])('a %s token reaches no route of a person', async (client) => {
  const headers = bearer(await issue(client));
  for (const operation of [
    '{ sessions { id } }',
    'mutation { createToken(client: "bridge") { secret } }',
    'mutation { resumeSession(sessionId: "a") { id } }',
    'mutation { approve(id: "a") { id } }',
    'mutation { grantAccess(project: "/") { key } }',
    'subscription { hookAdded { id } }',
  ]) {
    expect(await hookline.execute(operation, {}, headers)).toEqual({
      errors: [{ message: expect.any(String), extensions: { code: 'forbidden' } }],
    });
  }
  for (const path of ['/status', '/metrics', '/graphql?query={sessions{id}}', '/mcp/../graphql', '/%67raphql']) {
    expect((await hookline.request(path, { headers })).status).toBe(403);
  }
});

test('a session belongs to the first credential that names it', async () => {
  const [first, second] = [bearer(await issue('bridge')), bearer(await issue('bridge'))];
  await hookline.post(prompt('owners'));
  await hookline.post(prompt('firsts'), { headers: first });
  await expect(hookline.post(prompt('owners'), { headers: first })).rejects.toThrow('403');
  await expect(hookline.post(prompt('firsts'), { headers: second })).rejects.toThrow('403');

  const race = await Promise.allSettled(
    [first, second, first, second].map((headers) => hookline.post(prompt('contested'), { headers })),
  );
  const [a, b, c, d] = race.map(({ status }) => status);
  expect([c, d]).toEqual([a, b]);
  expect(a).not.toBe(b);
});

test("a transcript that has just begun does not take a session from its client's token, and an older one does", async () => {
  const [own, bridge] = [bearer(await issue('claude-code')), bearer(await issue('bridge'))];
  const [begun, old] = [
    claudeSession({ start: new Date().toISOString() }),
    claudeSession({ start: '2025-01-01T10:00:00Z' }),
  ];
  for (const session of [begun, old]) hookline.write(session.file, jsonLines([session.prompt('Hello')]));
  await hookline.hookline('import');
  await expect(hookline.post(prompt(old.id), { headers: own })).rejects.toThrow('403');
  await expect(hookline.post(prompt(begun.id), { headers: bridge })).rejects.toThrow('403');
  await hookline.post(prompt(begun.id), { headers: own });
});
