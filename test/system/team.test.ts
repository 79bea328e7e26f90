import { afterAll, beforeAll, expect, test } from 'bun:test';
import { captures } from '../support/captures.ts';
import { startHookline } from '../support/daemon.ts';
import { decryptedStore } from '../support/decrypted.ts';
import { killDaemon, reasonIn, ruleText } from '../support/guarded.ts';
import { freePort } from '../support/postgres.ts';
import { until } from '../support/scratch.ts';
import { addUser, startLaptop, totalsOf } from '../support/team.ts';

let server, laptop, url;
let users = 0;

beforeAll(async () => {
  [server, laptop] = await Promise.all([
    startHookline({ env: { HOOKLINE_PORT: String(freePort()) } }),
    startLaptop({ rules: ruleText('ask', 'command = "deploy"', 'deploys') }),
  ]);
  url = server.info().url;
});
afterAll(() => Promise.all([server, laptop].map((desk) => desk[Symbol.asyncDispose]())));

/** A new user, to whom the laptop now forwards from its start. */
async function connected(...flags) {
  const user = await addUser(server, `user${++users}`);
  const said = await laptop.connect(url, user, ...flags);
  await laptop.caughtUp();
  return { ...user, said };
}
const start = (session_id, fields) =>
  laptop.post(laptop.event('UserPromptSubmit', { session_id, prompt: 'plum', ...fields }));
const denial = async (session_id) => reasonIn(await laptop.post(laptop.call('ls', { session_id })));
const controlOf = async (user, id) =>
  (await user.graphql(`{ session(id: "${id}") { control { status } } }`)).session?.control?.status;

test.each([
  ['http://hookline.example.com', 'Plain HTTP'],
  ['http://127.0.0.1.example.com', 'Plain HTTP'],
  ['https://hookline.example.com/path', "server's address alone"],
  ['hookline.example.com', "server's address alone"],
])('connect refuses %s', async (address, cause) => {
  const { code, stderr } = await laptop.run(['hookline', 'connect', address, '--token', 'x']);
  expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
});

test('a wrong token, and the daemon itself, leave the laptop unconnected', async () => {
  await expect(laptop.connect(url, { token: 'wrong' })).rejects.toThrow('The token is not valid');
  await expect(laptop.connect(laptop.info().url, laptop.info())).rejects.toThrow('this daemon itself');
  expect((await laptop.status()).team).toBeNull();
});

test('chosen projects alone are sent, and the token can come from a file saved on Windows', async () => {
  await start('chosen');
  await start('private', { cwd: '/work/diary' });
  await laptop.hookline('stop', 'private');
  const user = await addUser(server, 'chooser');
  const { stdout } = await laptop.run(['hookline', 'connect', url, '--project', '.'], {
    input: `\ufeff${user.token}\r\n`,
  });
  expect(stdout).toContain(`sessions of ${laptop.project}.`);
  await laptop.hookline('stop', 'chosen');
  await until(() => controlOf(user, 'chosen'));
  await laptop.caughtUp();
  expect(await user.graphql('{ sessions { id } controls { sessionId } }')).toEqual({
    sessions: [{ id: 'chosen' }],
    controls: [{ sessionId: 'chosen' }],
  });
  await laptop.hookline('resume', '--all');
  await until(async () => !(await controlOf(user, 'chosen')));
});

test('a stop, a pause and a resume given on the server take effect on the laptop', async () => {
  await start('held');
  const user = await connected();
  await user.graphql('mutation { stopSession(sessionId: "held") { id } }');
  expect(await until(() => denial('held'))).toStartWith('runtime_stopped');
  await until(async () => (await controlOf(user, 'held')) === 'STOPPED');

  await user.graphql('mutation { resumeSession(sessionId: "held", message: "Use the staging host.") { id } }');
  await until(async () => !(await controlOf(laptop, 'held')));
  expect(JSON.stringify(await laptop.post(laptop.call('ls', { session_id: 'held' })))).toContain('staging host');

  await user.graphql('mutation { pauseSession(sessionId: "held") { id } }');
  await until(() => controlOf(laptop, 'held'));
  const waiting = laptop.decide(laptop.call('ls', { session_id: 'held' }));
  await until(async () => (await controlOf(user, 'held')) === 'PAUSED');
  await user.graphql('mutation { resumeSession(sessionId: "held") { id } }');
  expect(await waiting).toBeUndefined();
});

test.each([
  [[], null],
  [['--content'], 'deploy plum'],
])('with %j a request shows on the server as %p, and is answered there', async (flags, command) => {
  const user = await connected(...flags);
  const waiting = laptop.decide(laptop.call('deploy plum', { session_id: 'held' }));
  const request = await until(async () => (await user.graphql('{ approvals { id command rule } }')).approvals[0]);
  expect(request).toMatchObject({ command, rule: 'deploys' });
  await user.graphql(`mutation { approve(id: "${request.id}") { id } }`);
  expect((await waiting).hookSpecificOutput.permissionDecision).toBe('allow');
});

test('a stop from the server is saved on the laptop, and with the server away the laptop goes on and catches up', async () => {
  await start('away');
  const user = await connected();
  await user.graphql('mutation { stopSession(sessionId: "held") { id } }');
  await until(() => controlOf(laptop, 'held'));
  await killDaemon(server);
  await laptop.killDaemon();
  expect(reasonIn(await laptop.decide(laptop.call('ls', { session_id: 'held' })))).toStartWith('runtime_stopped');

  await laptop.hookline('resume', 'held');
  expect(await denial('away')).toBeUndefined();
  await laptop.hookline('stop', 'away');
  expect(await until(async () => (await laptop.status()).team.problem)).toContain('cannot be reached');

  await server.hookline('up');
  await laptop.caughtUp();
  await until(async () => (await controlOf(user, 'away')) && !(await controlOf(user, 'held')));
  expect(await totalsOf(user)).toEqual(await totalsOf(laptop));
  await until(async () => (await laptop.status()).team.problem === null);
  await laptop.hookline('resume', 'away');
});

test('a stop given on the server while the laptop was away wins over what the laptop did meanwhile', async () => {
  const user = await connected();
  await killDaemon(server);
  await laptop.hookline('stop', 'away');
  await laptop.hookline('resume', 'away');
  await laptop.hookline('down');
  await server.hookline('up');
  await user.graphql('mutation { stopSession(sessionId: "away") { id } }');
  await laptop.hookline('up');
  await until(async () => (await user.graphql('{ decisions(action: RESUME) { id } }')).decisions.length > 0);
  await until(() => controlOf(laptop, 'away'));
  expect(await controlOf(user, 'away')).toBe('STOP_REQUESTED');
  await laptop.hookline('resume', 'away');
});

test('the server derives the same totals from metadata, and the same Chat from content, however often they are sent', async () => {
  for (const capture of captures) {
    capture.copyTranscriptsTo(laptop.home);
    for (const hook of capture.hooks(laptop.home)) await laptop.post(hook, { client: capture.client });
  }
  await laptop.hookline('import');
  const totals = await totalsOf(laptop);
  expect(totals.outputTokens).toBeGreaterThan(0);
  const sessions = async (source, fields) =>
    (await source.graphql(`{ sessions(limit: 1000) { id ${fields} } }`)).sessions.sort((a, b) =>
      a.id.localeCompare(b.id),
    );
  const metadata = 'client cwd project { path } model costUsd toolCallCount runCount parentId';
  const content = 'title prompts editedFiles chat(limit: 1000) { role content }';

  const plain = await connected('--machine', 'attic');
  expect(plain.said).toMatch(/Not sent: prompts[\s\S]*Connected as user\d+, from attic/);
  expect(await totalsOf(plain)).toEqual(totals);
  expect(await sessions(plain, metadata)).toEqual(await sessions(laptop, metadata));
  const bare = await sessions(plain, `machine ${content} hooks { prompt toolInput toolResponse transcriptPath }`);
  expect(new Set(bare.map(({ id, hooks, ...rest }) => JSON.stringify(rest)))).toEqual(
    new Set(['{"machine":"attic","title":null,"prompts":[],"editedFiles":[],"chat":[]}']),
  );
  expect(bare.flatMap(({ hooks }) => hooks.flatMap(Object.values)).filter(Boolean)).toEqual([]);

  const whole = await connected('--content');
  expect(await laptop.hookline('disconnect')).toContain(`Nothing more goes to ${url}`);
  await laptop.connect(url, whole, '--content');
  await laptop.caughtUp();
  expect(await totalsOf(whole)).toEqual(totals);
  expect(await sessions(whole, `${metadata} ${content}`)).toEqual(await sessions(laptop, `${metadata} ${content}`));
  expect((await sessions(whole, 'transcript { uuid }')).flatMap(({ transcript }) => transcript)).toEqual([]);
  expect(laptop.read('.hookline/hookline.log')).not.toContain('refused');
}, 180_000);

test("a session that is forgotten on the laptop is forgotten on the server, and another user's of the same id is not", async () => {
  await start('regretted');
  await start('kept');
  const [user, other] = [await connected('--project', '.'), await addUser(server, 'namesake')];
  await other.post(laptop.event('SessionStart', { session_id: 'regretted' }));
  const has = async (source) => (await source.graphql('{ session(id: "regretted") { id } }')).session !== null;
  expect(await has(user)).toBe(true);
  await laptop.hookline('forget', 'regretted', '--yes');
  await until(async () => !(await has(user)));
  expect(await has(other)).toBe(true);
  expect((await user.graphql('{ session(id: "kept") { id } }')).session).toEqual({ id: 'kept' });
});

test('a session that is forgotten while disconnected goes from each server that has it, on connecting again', async () => {
  await start('rued');
  const holders = [await connected('--project', '.'), await connected('--project', '.')];
  const has = async (user) => (await user.graphql('{ session(id: "rued") { id } }')).session !== null;
  await laptop.hookline('disconnect');
  await laptop.hookline('forget', 'rued', '--yes');
  for (const user of holders) {
    expect(await has(user)).toBe(true);
    await laptop.connect(url, user, '--project', '.');
    await laptop.caughtUp();
    expect(await has(user)).toBe(false);
  }
});

test('forgetting by time reaches the server', async () => {
  const monthsAgo = (months) => Date.now() - months * 30 * 24 * 3600_000;
  await using own = await startLaptop();
  const user = await addUser(server, 'tidy');
  const event = (session_id, at) => own.post(own.event('SessionStart', { session_id }), { at });
  await event('old', monthsAgo(3));
  await event('new', Date.now());
  await own.connect(url, user);
  await own.caughtUp();
  await own.hookline('forget', '--before', '60d', '--yes');
  await own.caughtUp();
  expect(await user.graphql('{ sessions { id } }')).toEqual({ sessions: [{ id: 'new' }] });
});

test('a folder of a repository that is listed later sends less of the sessions that began there', async () => {
  await using own = await startLaptop();
  own.write('repo/.git/HEAD', '');
  for (const session_id of ['open', 'quiet', 'hidden'])
    await own.post(
      own.event('UserPromptSubmit', { session_id, prompt: 'plum', cwd: `${own.home}/repo/${session_id}` }),
    );
  await own.graphql('{ sessions { id } }');
  own.write(
    '.hookline/config.toml',
    '[privacy]\nmetadata_only_projects = ["~/repo/quiet"]\nexcluded_projects = ["~/repo/hidden"]',
  );
  const user = await addUser(server, 'careful');
  await own.connect(url, user, '--content');
  await own.caughtUp();
  expect((await user.graphql('{ sessions { id prompts } }')).sessions).toEqual([
    { id: 'quiet', prompts: [] },
    { id: 'open', prompts: ['plum'] },
  ]);
});

test('a folder inside a repository is not taken for the whole of it by connect or forget', async () => {
  laptop.write('mono/.git/HEAD', '');
  await start('sibling', { cwd: `${laptop.home}/mono/secret` });
  const user = await addUser(server, 'narrow');
  for (const command of [['connect', url, '--token', user.token], ['forget']]) {
    const { code, stderr } = await laptop.run([
      'hookline',
      ...command,
      '--project',
      `${laptop.home}/mono/public`,
      '--yes',
    ]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(`name ${laptop.home}/mono`)]);
  }
  expect(await laptop.session('id', 'sibling')).toEqual({ id: 'sibling' });
});

test("a server that keeps metadata only keeps no words from a laptop's guard", async () => {
  await using frugal = await startLaptop({ config: '[privacy]\nmetadata_only = true' });
  await using own = await startLaptop({ rules: ruleText('ask', 'command = "deploy"') });
  const user = await addUser(frugal, 'talker');
  await own.connect(frugal.info().url, user, '--content');
  const held = own.post(own.call('deploy quince'), { client: 'codex' });
  await own.hookline('deny', (await until(async () => (await own.pending())[0])).id, '--reason', 'No quince');
  await held;
  await until(async () => (await user.graphql('{ decisions(action: DENY) { id } }')).decisions.length > 0);
  expect((await decryptedStore(frugal)).join()).not.toContain('quince');
});

test("the server's own daily limit stops no member's laptop", async () => {
  await using strict = await startLaptop({
    config: '[prices]\nflat = { input = 0, output = 1000 }',
    rules: '[limits]\ndaily_usd = 1',
  });
  await using own = await startLaptop();
  const user = await addUser(strict, 'spender');
  await own.connect(strict.info().url, user);
  const usage = { model: 'flat', token_usage: { input_tokens: 0, output_tokens: 5000 } };
  const spend = (desk) =>
    desk.post(desk.event('PostModelRequest', { ...usage, response_id: 'r' }), { client: 'codex' });
  await spend(own);
  await own.caughtUp();
  // Checks run in turn, so the member's would have come before this one.
  await spend(strict);
  await until(async () => (await strict.graphql('{ controls { cause } }')).controls.length > 0);
  expect(await user.graphql('{ controls { cause } }')).toEqual({ controls: [] });
});

test("after a restore the server's old orders are not obeyed again", async () => {
  await using own = await startLaptop();
  const [user, file] = [await addUser(server, 'restorer'), `${own.home}/backup.db`];
  const controls = async () => (await own.graphql('{ controls { sessionId } }')).controls;
  for (const session_id of ['s1', 's2']) await own.post(own.event('SessionStart', { session_id }));
  await own.connect(url, user);
  await own.caughtUp();
  await own.hookline('backup', file);
  await own.hookline('stop', 's1');
  await until(() => controlOf(user, 's1'));
  await user.graphql('mutation { resumeSession(sessionId: "s1") { id } }');
  await until(async () => (await controls()).length === 0);
  await own.hookline('stop', 's1');

  await own.hookline('restore', file, '--yes');
  await user.graphql('mutation { stopSession(sessionId: "s2") { id } }');
  await until(() => controlOf(own, 's2'));
  expect(await controls()).toHaveLength(2);
});

test('a restored backup does not bring back a connection that has ended', async () => {
  await using own = await startLaptop();
  const file = `${own.home}/backup.db`;
  await own.connect(url, await addUser(server, 'leaver'));
  await own.hookline('backup', file);
  await own.hookline('restore', file, '--yes');
  expect((await own.status()).team.user).toBe('leaver');
  await own.hookline('disconnect');
  expect(await own.hookline('restore', file, '--yes')).toContain('hookline connect');
  expect((await own.status()).team).toBeNull();
});

test('the server takes the good items of a message, names each bad one, and opens no file that one names', async () => {
  const user = await addUser(server, 'sender');
  const send = (body) => server.request('/team/records', { method: 'POST', headers: user.headers, body });
  const message = (items, version = 1) =>
    Bun.zstdCompressSync(JSON.stringify({ version, machine: { id: 'm', name: 'm' }, items }));
  const path = '.claude/projects/shop/s/tool-results/out.txt';
  server.write(path, "the server's own file");
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const tool_response = { stdout: secret, persistedOutputPath: `${server.home}/${path}` };
  const payload = {
    session_id: 's',
    hook_event_name: 'PostToolUse',
    tool_name: 'Bash',
    tool_use_id: 'c',
    tool_response,
  };
  const item = {
    sessionId: 's',
    client: 'claude-code',
    kind: 'hook',
    name: 'h',
    at: Date.now(),
    body: JSON.stringify(payload),
  };
  const bad = [
    null,
    { ...item, body: '{' },
    { ...item, kind: 'entry' },
    { ...item, kind: 'note', body: '{"facts":[{"kind":"call"}]}' },
  ];

  const { refused } = await (
    await send(message([...bad, { ...item, meta: { pid: process.pid, processStart: 'x' } }]))
  ).json();
  expect(refused).toHaveLength(bad.length);
  await user.post(payload);
  const { hooks } = await user.graphql('{ hooks { toolResponseFull session { state } } }');
  expect(hooks).toHaveLength(2);
  expect(JSON.stringify(hooks)).not.toMatch(/own file|ghp_a1|ENDED/);

  expect((await send('not zstd')).status).toBe(400);
  expect((await send(message([], 2))).status).toBe(409);
  expect((await send(Bun.zstdCompressSync(Buffer.alloc(100 * 2 ** 20, ' '), { level: 1 }))).status).toBe(413);
});
