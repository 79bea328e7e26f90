// Every GraphQL field and MCP tool, as someone who must not see Ada's record. Her metadata holds the word "zebra", and
// her content the word "quokka". She and Bob both have a session "same".
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { startHookline } from '../support/daemon.ts';
import { ruleText } from '../support/guarded.ts';
import { connectMcp, newGrant, setAgentAccess } from '../support/mcp.ts';
import { operationsOf } from '../support/schema-walk.ts';
import { until } from '../support/scratch.ts';
import { addUser, startLaptop } from '../support/team.ts';
import { claudeSession, jsonLines } from '../support/transcripts.ts';

const PROJECT = '/work/zebra';
const ifRequired = {
  ...{ query: 'needle', path: PROJECT, event: 'PreToolUse', client: 'claude-code', name: 'ada', reader: 'grace' },
  ...{ ids: 'call1', text: ruleText('deny', 'tool = "Bash"') },
};
const named = (session) => ({ ifRequired: { ...ifRequired, id: session }, always: { sessionId: session } });
const AIMS = [
  { ifRequired: { ...ifRequired, id: 'hook1', sessionId: 'same' }, always: {} },
  {
    ifRequired: { ...ifRequired, id: 'call1', sessionId: 'same', path: `${PROJECT}/a` },
    always: { project: PROJECT, owner: 'ada' },
  },
  ...['hers', 'same', 'ada:same'].map(named),
];

let server, laptop, ada, bob, grace, operations, bobsBefore;

/** `meta` and `secret` are the words in its metadata and in its content. */
async function work(post, session_id, meta, secret) {
  const event = (hook_event_name, fields) => ({
    session_id,
    cwd: `/work/${meta}`,
    prompt_id: 'p1',
    hook_event_name,
    ...fields,
  });
  const call = (tool_name, tool_use_id, tool_input) => ({ tool_name, tool_use_id, tool_input });
  const shell = call('Bash', 'call1', { command: `echo needle ${secret}` });
  const edit = call('Edit', 'call2', {
    file_path: `/work/${meta}/${secret}.ts`,
    old_string: secret,
    new_string: secret,
  });
  const skill = call('Skill', 'call3', { skill: secret });
  const agent = call('Agent', 'call4', { description: secret, prompt: secret });
  const payloads = [
    event('SessionStart', { model: `${meta}-model`, source: 'startup', session_title: secret }),
    event('UserPromptSubmit', { prompt: `needle ${secret}` }),
    ...[shell, edit, skill, agent, call(`${meta}Tool`, 'call5', { secret })].map((each) => event('PreToolUse', each)),
    event('PostToolUseFailure', { ...shell, error: `needle ${secret}` }),
    ...[edit, skill].map((each) => event('PostToolUse', { ...each, tool_response: secret })),
    event('SubagentStart', { agent_id: `${meta}-agent`, agent_type: meta }),
    event('PostToolUse', {
      ...agent,
      tool_response: { agentId: `${meta}-agent`, description: secret, content: secret },
    }),
    event('MessageDisplay', { message_id: 'm1', index: 0, delta: secret, final: true }),
    event('Stop', {
      last_assistant_message: secret,
      [secret]: 1,
      background_tasks: [{ id: 't', description: secret }],
    }),
  ];
  for (const [index, payload] of payloads.entries())
    await post(payload, { id: session_id === 'same' ? `hook${index}` : undefined });
}

async function walk(user, kind, aims = AIMS) {
  const answers = {};
  for (const { name, text } of aims.flatMap((aim) => operations(kind, aim))) {
    if (answers[text]) continue;
    const answer = await user.execute(text);
    const faults = (answer.errors ?? []).filter(({ extensions }) =>
      /^(internal|GRAPHQL_)/.test(extensions?.code ?? 'internal'),
    );
    expect({ name, faults }).toEqual({ name, faults: [] });
    answers[text] = { name, answer };
  }
  return Object.values(answers);
}

/** The root fields whose answers hold the word, each with the text around it. */
const showing = (answers, word) =>
  answers.flatMap(({ name, answer }) => {
    const found = new RegExp(`.{0,80}${word}`, 'i').exec(JSON.stringify(answer));
    return found ? [`${name}: ${found[0]}`] : [];
  });

beforeAll(async () => {
  [server, laptop] = await Promise.all([
    startHookline(),
    startLaptop({ rules: ruleText('ask', 'command = "deploy"') }),
  ]);
  [ada, bob, grace] = [
    await addUser(server, 'ada'),
    await addUser(server, 'bob'),
    await addUser(server, 'grace', 'ADMIN'),
  ];
  operations = await operationsOf(server);
  await work(bob.post, 'same', 'bobs', 'own');
  bobsBefore = await walk(bob, 'query');

  const transcript = claudeSession({ id: 'hers', cwd: PROJECT, start: new Date().toISOString() });
  const entries = [
    transcript.prompt('needle quokka again'),
    transcript.reply('m1', { input_tokens: 100, output_tokens: 7 }, 'quokka', { gitBranch: 'zebra-branch' }),
    { type: 'custom-title', customTitle: 'quokka', sessionId: 'hers' },
  ];
  laptop.write(transcript.file, jsonLines(entries));
  await laptop.hookline('import');
  await work(ada.post, 'same', 'zebra', 'quokka');
  await work(laptop.post, 'hers', 'zebra', 'quokka');
  await laptop.connect(server.info().url, ada, '--content', '--machine', 'zebra-laptop');
  await laptop.caughtUp();
  void laptop.post(laptop.call('deploy quokka', { session_id: 'hers' })).catch(() => {});
  await until(async () => (await ada.graphql('{ decisions { id } }')).decisions.length > 0);
  await until(async () => (await ada.graphql('{ approvals { id } }')).approvals.length > 0);
  await laptop.caughtUp();
  await ada.graphql(
    'mutation { pause(scope: { sessionId: "same" }) { notes } createToken(client: "bridge", name: "zebra") { secret } }',
  );
  await setAgentAccess(server, true, ada.headers);
  await newGrant(server, { project: PROJECT }, ada.headers);
}, 180_000);
afterAll(() => Promise.all([server, laptop].map((desk) => desk[Symbol.asyncDispose]())));

test("the walk reaches Ada's metadata and content when she makes it herself", async () => {
  const fields = showing(await walk(ada, 'query', AIMS.slice(0, 3)), 'quokka').map((found) => found.split(':')[0]);
  expect(fields).toEqual(
    expect.arrayContaining(['sessions', 'hooks', 'hook', 'search', 'approvals', 'project', 'tryRules']),
  );
});

test("no query answers a member differently once another user's record is there", async () => {
  const after = await walk(bob, 'query');
  for (const [index, answer] of after.entries()) expect(answer).toEqual(bobsBefore[index]);
});

test("an admin's queries show her metadata, and none of her content", async () => {
  const answers = await walk(grace, 'query');
  expect(showing(answers, 'quokka')).toEqual([]);
  expect(showing(answers, 'zebra-(model|branch|laptop)').length).toBeGreaterThan(5);
});

test('a subscription tells a member nothing of another, and an admin no content', async () => {
  using open = new DisposableStack();
  const listen = (user) =>
    Promise.all(
      operations('subscription', AIMS[0]).map(async ({ name, text }) => ({
        name,
        answer: open.use(await user.subscribe(text)).messages,
      })),
    );
  const [bobs, graces] = [await listen(bob), await listen(grace)];
  const all = (answers, word) => showing(answers, word).length === answers.length;
  const act = async (user, session_id, word) => {
    await user.post({ session_id, hook_event_name: 'UserPromptSubmit', cwd: `/work/${session_id}`, prompt: word });
    await user.graphql(`mutation { stopSession(sessionId: "${session_id}") { id } }`);
  };
  await act(ada, 'zebra-live', 'quokka');
  await until(() => all(graces, 'zebra-live'));
  await act(bob, 'bobs-live', 'own');
  await until(() => all(bobs, 'bobs-live'));
  expect(showing(bobs, 'zebra|quokka')).toEqual([]);
  expect(showing(graces, 'quokka')).toEqual([]);
});

test('no MCP tool shows a member, or an admin, anything of hers', async () => {
  const given = { session_id: 'hers', agent_id: 'hers', query: 'needle', input_sha256: 'a'.repeat(64), model: 'm' };
  const valueFor = (name, schema) =>
    given[name] ?? schema.const ?? schema.enum?.[0] ?? (schema.type === 'integer' ? 1 : 'x');
  const called = new Set();
  for (const user of [bob, grace]) {
    await setAgentAccess(server, true, user.headers);
    const { key } = await newGrant(server, { project: PROJECT }, user.headers);
    for (const client of ['claude-code', 'codex', 'bridge']) {
      const headers = { 'x-hookline-client': client };
      await using mcp = await connectMcp(server, { token: user.token, session: 'hers', key, headers });
      for (const { name, inputSchema } of (await mcp.sdk.listTools()).tools) {
        const args = Object.fromEntries(
          (inputSchema.required ?? []).map((each) => [each, valueFor(each, inputSchema.properties[each])]),
        );
        const answer = await mcp.send(name, args, { threadId: 'hers' });
        expect(showing([{ name, answer }], 'quokka|zebra(?!")|runtime_stopped')).toEqual([]);
        called.add(name);
      }
    }
  }
  expect([...called]).toEqual(
    expect.arrayContaining(['threads_list', 'threads_read', 'threads_search', 'chat_events_list']),
  );
});

test("no mutation of a member's shows or changes anything of hers, and none of an admin's shows content", async () => {
  const hers = () =>
    ada.graphql(`{ sessions { id hookCount chatLength lastSeenAt control { status } } controls { kind sessionId }
      approvals { id } tokens { id } grants { status } shares { reader } agentAccess }`);
  const before = await hers();
  const request = before.approvals[0].id;
  const aims = [...AIMS, { ifRequired: { ...ifRequired, id: request, sessionId: 'hers' }, always: {} }];
  expect(showing(await walk(bob, 'mutation', aims), 'quokka|zebra-')).toEqual([]);
  expect(await hers()).toEqual(before);

  // An admin may remove a user, so those mutations are aimed at Bob.
  const sparing = aims.map((aim) => ({ ...aim, ifRequired: { ...aim.ifRequired, name: 'bob' } }));
  expect(showing(await walk(grace, 'mutation', sparing), 'quokka')).toEqual([]);
  expect((await hers()).sessions.map(({ id }) => id).sort()).toEqual(before.sessions.map(({ id }) => id).sort());
});
