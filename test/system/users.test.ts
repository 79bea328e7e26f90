import { afterAll, beforeAll, expect, test } from 'bun:test';
import { filesHolding, startHookline } from '../support/daemon.ts';
import { killDaemon, reasonIn } from '../support/guarded.ts';
import { until } from '../support/scratch.ts';
import { addUser, signedIn, startLaptop } from '../support/team.ts';

let server, ada, bob, grace;
const prompt = (session_id, prompt) => ({ session_id, hook_event_name: 'UserPromptSubmit', cwd: '/work/shop', prompt });
const call = { session_id: 'same', hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'ls' } };
const read = async (user, ref) => (await user.graphql(`{ session(id: "${ref}") { canReadContent prompts } }`)).session;

beforeAll(async () => {
  server = await startHookline();
  const add = async (...args) => signedIn(server, (await server.hookline('user', 'add', ...args)).trim());
  [ada, bob, grace] = [await add('ada'), await add('bob'), await add('grace', '--admin')];
  await ada.post(prompt('same', 'apples'), { id: 'one' });
  await bob.post(prompt('same', 'bananas'), { id: 'one' });
});
afterAll(() => server[Symbol.asyncDispose]());

test('users are listed, their tokens are on no disk, and a name is given once', async () => {
  const users = JSON.parse(await server.hookline('user', 'list', '--json'));
  expect(users.map(({ name, role }) => `${name} ${role}`)).toEqual([
    'owner admin',
    'ada member',
    'bob member',
    'grace admin',
  ]);
  expect(filesHolding(server.home, ada.token)).toEqual([]);
  await expect(server.hookline('user', 'add', 'ada')).rejects.toThrow('There is a user ada already');
  await expect(server.hookline('user', 'add', 'a:b')).rejects.toThrow('A name has');
});

test('two users keep one session id and one event id apart, and an admin names each by its owner', async () => {
  expect((await read(ada, 'same')).prompts).toEqual(['apples']);
  expect((await read(bob, 'same')).prompts).toEqual(['bananas']);
  expect(
    await grace.graphql(
      '{ viewer { name role isTeam } sessions { ref } hooks(filter: { sessionId: "ada:same" }) { session { owner } } }',
    ),
  ).toEqual({
    viewer: { name: 'grace', role: 'ADMIN', isTeam: true },
    sessions: [{ ref: 'bob:same' }, { ref: 'ada:same' }],
    hooks: [{ session: { owner: 'ada' } }],
  });
  await expect(read(grace, 'same')).rejects.toThrow('Name it as USER:same');
});

test("an admin stops one user's session and no other's, and only its owner resumes it", async () => {
  await grace.graphql('mutation { stopSession(sessionId: "ada:same") { id } }');
  expect(reasonIn(await ada.post(call))).toStartWith('runtime_stopped');
  expect(await bob.post(call)).toBeUndefined();
  await expect(grace.graphql('mutation { resumeSession(sessionId: "ada:same") { id } }')).rejects.toThrow(
    "session's owner",
  );
  await ada.graphql('mutation { resumeSession(sessionId: "same") { id } }');
  expect(await ada.post(call)).toBeUndefined();
});

test('an admin reads a session only while its owner shares it, which she can do from her laptop', async () => {
  await using laptop = await startLaptop();
  await laptop.connect(server.info().url, ada);
  expect(await read(grace, 'ada:same')).toEqual({ canReadContent: false, prompts: [] });
  await expect(laptop.hookline('share', 'same', 'bob')).rejects.toThrow('no admin of that name');
  await laptop.hookline('share', 'same', 'grace');
  expect(JSON.parse(await laptop.hookline('share', '--json'))).toMatchObject([{ sessionId: 'same', reader: 'grace' }]);
  expect(await read(grace, 'ada:same')).toEqual({ canReadContent: true, prompts: ['apples'] });
  expect((await read(grace, 'bob:same')).canReadContent).toBe(false);
  expect((await read(server, 'ada:same')).canReadContent).toBe(false);
  const found = async (word) =>
    (await grace.graphql(`{ search(query: "${word}", sessionId: "ada:same") { sessionId } }`)).search;
  expect(await found('apples')).toHaveLength(1);

  using live = await grace.subscribe('subscription { hookRecorded(eventType: "UserPromptSubmit") { prompt } }');
  await ada.post(prompt('same', 'cherries'));
  await until(() => live.messages.length === 1);
  await laptop.hookline('share', 'same', 'grace', '--revoke');
  await ada.post(prompt('same', 'dates'));
  await until(() => live.messages.length === 2);
  expect(live.messages.map(({ data }) => data.hookRecorded.prompt)).toEqual(['cherries', null]);
  expect(await found('apples')).toEqual([]);
});

test("only the key's holder makes a token for someone else, and only an admin manages users", async () => {
  await expect(grace.graphql('mutation { createUserToken(name: "ada") { token } }')).rejects.toThrow('master key');
  await expect(ada.graphql('mutation { addUser(name: "eve", role: ADMIN) { token } }')).rejects.toThrow(
    'Only an admin',
  );
  await expect(ada.graphql('{ users { name } }')).rejects.toThrow('Only an admin');
  const again = signedIn(server, (await server.hookline('user', 'token', 'ada')).trim());
  expect((await again.graphql('{ viewer { name } }')).viewer.name).toBe('ada');
});

test("a removed user's token and open subscription end, and a new user of that name inherits nothing", async () => {
  const carol = await addUser(server, 'carol', 'ADMIN');
  await carol.post(prompt('carols', 'figs'));
  using live = await carol.subscribe('subscription { hookRecorded { sessionId } }');
  await server.hookline('user', 'remove', 'carol');
  await ada.post(prompt('after', 'grapes'));
  await until(() => live.hasEnded);
  expect(JSON.stringify(live.messages)).not.toContain('after');
  expect((await server.request('/status', { headers: carol.headers })).status).toBe(401);
  expect(await (await addUser(server, 'carol')).graphql('{ sessions { id } }')).toEqual({ sessions: [] });
  expect((await grace.graphql('{ session(id: "carols") { owner } }')).session.owner).toStartWith('carol (removed');
  await expect(server.hookline('user', 'remove', 'owner')).rejects.toThrow('cannot be removed');
});

test("a member's event that was acknowledged just before a crash is still that member's", async () => {
  await bob.post(prompt('last', 'kiwis'));
  await killDaemon(server);
  await server.hookline('up');
  expect((await grace.graphql('{ session(id: "last") { owner } }')).session.owner).toBe('bob');
});
