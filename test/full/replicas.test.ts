// Two replicas on one PostgreSQL, and a laptop on each.
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { randomBytes } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from 'pg';
import { openHookline } from '../support/daemon.ts';
import { reasonIn } from '../support/guarded.ts';
import { connectMcp } from '../support/mcp.ts';
import { freePort, startPostgres } from '../support/postgres.ts';
import { until } from '../support/scratch.ts';
import { PAGE_KEY } from '../support/sign-in.ts';
import { addUser, signedIn, startLaptop, totalsOf } from '../support/team.ts';
import { claudeSession, jsonLines } from '../support/transcripts.ts';

const HOOKLINE_KEY = randomBytes(32).toString('base64');
const desks = new AsyncDisposableStack();
let postgres, database, replicas, laptops, tokens;

function openReplica(env) {
  const replica = desks.use(
    openHookline({ env: { HOOKLINE_DATABASE_URL: database, HOOKLINE_KEY, HOOKLINE_PORT: String(freePort()), ...env } }),
  );
  const url = `http://127.0.0.1:${replica.env.HOOKLINE_PORT}`;
  const health = async () => (await fetch(`${url}/health`).catch(() => undefined))?.status;
  async function serve() {
    replica.spawn(['hookline', 'serve']);
    await until(async () => (await health()) === 200, 90_000);
  }
  return Object.assign(replica, { url, health, serve });
}
const on = (replica, user) => signedIn(replicas[replica], tokens[user]);
const prompt = (session_id, text = 'hello') => ({ session_id, hook_event_name: 'UserPromptSubmit', prompt: text });
const call = (session_id) => ({
  session_id,
  hook_event_name: 'PreToolUse',
  tool_name: 'Bash',
  tool_input: { command: 'ls' },
});

beforeAll(async () => {
  postgres = desks.use(await startPostgres());
  database = postgres.createDatabase();
  replicas = [openReplica(), openReplica()];
  const ofHost = claudeSession({ id: 'of-the-host' });
  replicas[0].write(ofHost.file, jsonLines([ofHost.prompt('hello')]));
  // Both meet an empty database at once.
  await Promise.all(replicas.map((replica) => replica.serve()));
  tokens = {};
  for (const [name, role] of [['ada'], ['bob'], ['grace', 'ADMIN']])
    tokens[name] = (await addUser(replicas[0], name, role)).token;
  laptops = [desks.use(await startLaptop()), desks.use(await startLaptop())];
  await laptops[0].connect(replicas[0].url, { token: tokens.ada }, '--content', '--machine', 'one');
  await laptops[1].connect(replicas[1].url, { token: tokens.bob }, '--machine', 'two');
}, 180_000);
afterAll(() => desks.disposeAsync());

test('a sign-in link from one replica works once at the other, and its cookie at both', async () => {
  // Behind a load balancer, all replicas have one name.
  const post = (replica, path, body, headers) =>
    fetch(replicas[replica].url + path, {
      method: 'POST',
      body: JSON.stringify(body),
      headers: { host: 'localhost', 'content-type': 'application/json', ...PAGE_KEY, ...headers },
    });
  const made = await (await post(0, '/sign-in/link', {}, { authorization: `Bearer ${tokens.grace}` })).json();
  const link = made.link.split('#sign-in=')[1];
  const cookie = (await post(1, '/sign-in', { link })).headers.get('set-cookie').split(';')[0];
  expect((await post(0, '/sign-in', { link })).status).toBe(401);

  const whoAt = async (replica) =>
    (await (await post(replica, '/graphql', { query: '{ viewer { name } }' }, { cookie })).json()).data?.viewer.name;
  expect([await whoAt(0), await whoAt(1)]).toEqual(['grace', 'grace']);
  await post(0, '/sign-out', {}, { cookie });
  expect(await whoAt(1)).toBeUndefined();
});

test('a killed replica and a crash of PostgreSQL under load lose and double nothing', async () => {
  let isLoading = true;
  async function work(laptop) {
    const transcript = claudeSession({ start: new Date().toISOString() });
    laptop.write(transcript.file, jsonLines([transcript.prompt('hello')]));
    for (let count = 0; isLoading && count < 5000; count++) {
      const tool_use_id = crypto.randomUUID();
      const lines = [
        transcript.call(`msg_${tool_use_id}`, { input_tokens: 3, output_tokens: 5 }, tool_use_id),
        transcript.result(tool_use_id, 'ok'),
      ];
      appendFileSync(join(laptop.home, transcript.file), jsonLines(lines));
      for (const hook_event_name of ['PreToolUse', 'PostToolUse'])
        await laptop.post({ ...call(transcript.id), hook_event_name, tool_use_id });
      await Bun.sleep(10);
    }
  }
  const load = Promise.all([...laptops, ...laptops].map(work));
  const stored = () => Number(postgres.psql(database, 'select count(*) from hooks'));
  const grows = (from = stored()) => until(() => stored() > from + 100, 90_000);

  await grows();
  process.kill(replicas[0].info().pid, 'SIGKILL');
  await grows();
  await replicas[0].serve();
  await grows();

  await postgres.crash();
  for (const replica of replicas) {
    expect(await replica.health()).toBe(503);
    for (const headers of [on(0, 'ada').headers, { authorization: `Bearer ${replica.info().token}` }]) {
      const post = (path, body) =>
        replica.request(path, {
          method: 'POST',
          body: JSON.stringify(body),
          headers: { ...headers, 'content-type': 'application/json' },
        });
      expect((await post('/graphql', { query: '{ sessions { id } }' })).status).toBe(503);
      expect((await post('/hook', prompt('refused'))).status).toBe(503);
    }
    expect(await (await replica.request('/metrics')).text()).toContain('hookline_store_up 0');
  }
  await postgres.start();
  await grows();
  isLoading = false;
  await load;

  for (const laptop of laptops) await laptop.hookline('import');
  for (const laptop of laptops) await laptop.caughtUp();
  const totals = await totalsOf(...laptops);
  expect(totals.outputTokens).toBe(5 * totals.totalToolCalls);
  expect(stored()).toBe(totals.totalHooks);
  for (const replica of [0, 1]) expect(await totalsOf(on(replica, 'grace'))).toEqual(totals);
  expect(await totalsOf(on(1, 'ada'))).toEqual(await totalsOf(laptops[0]));
  const { usage } = await on(0, 'grace').graphql('{ usage(by: OWNER) { rows { key } } }');
  expect(usage.rows.map(({ key }) => key).sort()).toEqual(['ada', 'bob']);
  for (const replica of replicas)
    await until(async () => (await (await replica.request('/status')).json()).storeProblem === null, 60_000);
}, 400_000);

test('a stop sent to one replica blocks the next call on a laptop of the other, and at that replica', async () => {
  await laptops[1].post(prompt('runaway'));
  await laptops[1].caughtUp();
  const { stopSession } = await on(0, 'grace').graphql(
    'mutation { stopSession(sessionId: "runaway") { owner machine } }',
  );
  expect(stopSession).toEqual({ owner: 'bob', machine: 'two' });
  await until(async () => (await laptops[1].session('control { status }', 'runaway')).control);
  expect(reasonIn(await laptops[1].decide(call('runaway')))).toStartWith('runtime_stopped');
  expect(reasonIn(await on(1, 'bob').post(call('runaway')))).toStartWith('runtime_stopped');
  expect(await laptops[0].post(call('runaway'))).toBeUndefined();
  await until(
    async () =>
      (await on(0, 'grace').graphql('{ session(id: "bob:runaway") { control { status } } }')).session.control.status ===
      'STOPPED',
  );
});

test('what a replica did not hear while its connection was lost, it reads again', async () => {
  using live = await on(1, 'ada').subscribe('subscription { hookRecorded(sessionId: "heard") { prompt } }');
  postgres.psql(database, 'notify hookline');
  await on(0, 'ada').post(prompt('heard', 'first'));
  await until(() => live.messages.length === 1);

  // It is frozen while its connections are cut, so that it cannot be back before the notices have gone.
  const { pid } = replicas[1].info();
  process.kill(pid, 'SIGSTOP');
  try {
    postgres.psql(
      database,
      `select pg_terminate_backend(pid, 5000) from pg_stat_activity where application_name = 'hookline'`,
    );
    await until(async () => (await replicas[0].health()) === 200);
    await on(0, 'ada').post(prompt('heard', 'second'));
    await on(0, 'ada').graphql('mutation { stopSession(sessionId: "heard") { id } }');
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  await until(() => live.messages.length === 2);
  await until(
    async () => (await on(1, 'ada').graphql('{ session(id: "heard") { control { status } } }')).session.control,
  );
  await on(1, 'ada').post(prompt('heard', 'third'));
  await until(() => live.messages.length >= 3);
  expect(live.messages.map(({ data }) => data.hookRecorded.prompt)).toEqual(['first', 'second', 'third']);
});

test("an owner whose lock is held elsewhere delays no other owner's events or queries", async () => {
  const holder = new Client(database);
  await holder.connect();
  await using _ = { [Symbol.asyncDispose]: () => holder.end() };
  await holder.query(`begin; select 1 from users where name = 'ada' for update`);
  const waiting = on(0, 'ada').post(prompt('locked'));
  await until(() => postgres.psql(database, 'select count(*) from pg_locks where not granted') !== '0');

  await on(0, 'bob').post(prompt('free'));
  expect((await on(0, 'bob').graphql('{ session(id: "free") { id } }')).session).toEqual({ id: 'free' });
  expect(Bun.peek.status(waiting)).toBe('pending');
  await holder.query('commit');
  await waiting;
  expect((await on(1, 'ada').graphql('{ session(id: "locked") { id } }')).session).toEqual({ id: 'locked' });
}, 30_000);

test('a database that is dumped and restored as the manual says has every session, and finds its words again', async () => {
  await on(0, 'ada').post(prompt('dumped', 'gooseberry jam'));
  const search = '{ search(query: "gooseberry") { session { id } } }';
  const found = { search: [{ session: { id: 'dumped' } }] };
  expect(await on(0, 'ada').graphql(search)).toEqual(found);
  const totals = await totalsOf(on(0, 'grace'));

  const manual = await Bun.file(join(import.meta.dir, '../../docs/service.md')).text();
  const [dump, restore] = manual.match(/^pg_(dump|restore) .+$/gm);
  const copy = openReplica({ HOOKLINE_DATABASE_URL: postgres.createDatabase() });
  for (const [line, url] of [
    [dump, database],
    [restore, copy.env.HOOKLINE_DATABASE_URL],
  ]) {
    const env = { HOOKLINE_DATABASE_URL: url, PATH: `${postgres.programs}:/usr/bin:/bin` };
    expect(await copy.run(['sh', '-c', line], { env })).toMatchObject({ code: 0, stderr: '' });
  }
  await copy.serve();
  const ada = signedIn(copy, tokens.ada);
  expect(await totalsOf(signedIn(copy, tokens.grace))).toEqual(totals);
  await ada.post(prompt('later', 'damson jam'));
  await until(async () => (await (await copy.request('/status')).json()).backlog === 0, 60_000);
  expect(await ada.graphql(search)).toEqual(found);
  expect((await ada.graphql('{ search(query: "jam") { snippet } }')).search).toHaveLength(2);
});

test('the replicas share one Chat sequence and one rate limit', async () => {
  const user = await addUser(replicas[0], 'chatty');
  const options = { token: user.token, session: 'thread', headers: { 'x-hookline-client': 'bridge' } };
  const bridges = await Promise.all(replicas.map((replica) => connectMcp(replica, options)));
  await bridges[0].call('codex_hook_event', { session_id: 'thread', event_name: 'SessionStart', model: 'm' });
  const capture = (index) =>
    bridges[index % 2].send('chat_capture', { event_id: `e${index}`, role: 'user', content: `line ${index}` });
  const answers = await Promise.all(Array.from({ length: 260 }, (_, index) => capture(index)));
  expect(answers.filter(({ isError }) => !isError)).toHaveLength(240);
  const { session } = await user.graphql('{ session(id: "thread") { chat(limit: 1000) { sequence } } }');
  expect(session.chat.map(({ sequence }) => sequence)).toEqual(Array.from({ length: 240 }, (_, index) => index + 1));
});

test('a dump holds neither a secret nor an ordinary phrase, though either replica finds the phrase', async () => {
  const secret = `ghp_${'x9Y8'.repeat(9)}`;
  const text = `marmalade sandwiches ${secret}`;
  const edit = { tool_name: 'Write', tool_input: { file_path: '/work/marmalade/marmalade.txt', content: text } };
  for (const { post } of [laptops[0], on(1, 'ada')]) {
    await post({ ...prompt('planted', text), cwd: '/work/marmalade' });
    await post({ ...call('planted'), ...edit });
  }
  await laptops[0].caughtUp();
  await on(0, 'ada').graphql(`mutation { resumeSession(sessionId: "planted", message: "${text}") { id } }`);
  for (const replica of [0, 1]) {
    const { search } = await on(replica, 'ada').graphql(
      '{ search(query: "marmalade sandwiches", filter: { role: USER }) { snippet } }',
    );
    expect(search[0].snippet).toContain('[REDACTED');
  }
  await replicas[0].graphql('mutation { compact }');
  expect(
    postgres.psql(database, `select count(*) from blocks join sessions on sid = session where sessions.id = 'planted'`),
  ).toBe('1');

  const dump = postgres.dump(database);
  expect(dump).toContain('planted');
  for (const word of [secret, 'marmalade', 'sandwiches', tokens.ada, HOOKLINE_KEY])
    for (const form of [word, Buffer.from(word).toString('hex')]) expect(dump.includes(form)).toBe(false);
});

test("a replica imports nothing of its own host, and takes no one's word for being on it", async () => {
  expect((await on(0, 'grace').graphql('{ session(id: "of-the-host") { id } }')).session).toBeNull();
  const owner = signedIn(replicas[0], replicas[0].info().token);
  await expect(owner.graphql('mutation { startImport { id } }')).rejects.toThrow('Only the owner of this machine');
});

test.each([
  ['no key', { HOOKLINE_KEY: '' }, 'needs HOOKLINE_KEY'],
  [
    'another key',
    { HOOKLINE_KEY: randomBytes(32).toString('base64') },
    'not the one that this store was encrypted with',
  ],
  ['another kind of URL', { HOOKLINE_DATABASE_URL: 'mysql://user:hunter2@127.0.0.1/x' }, 'must start with postgres://'],
])('a replica with %s does not start, and says why', async (_, env, cause) => {
  const { code, stderr } = await openReplica().run(['hookline', 'serve'], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
  expect(stderr).not.toContain('hunter2');
});
