import { afterAll, beforeAll, expect, test } from 'bun:test';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { clientOf } from '../../src/cli/daemon-client.ts';
import { startHookline } from '../support/daemon.ts';

const START = Date.parse('2026-04-02T00:00:00Z');
const CWD = '/path/to/your/project';
let hookline;

beforeAll(async () => {
  hookline = await startHookline();
  const send = (at, hook_event_name, more) =>
    hookline.post({ session_id: 'abc-123', cwd: CWD, hook_event_name, ...more }, { at });
  for (let call = 0; call < 45; call++) {
    const fields = {
      tool_name: 'Bash',
      tool_use_id: `c${call}`,
      tool_input: { command: `echo ${call}`, timeout: 5, run_in_background: false },
    };
    await send(START + call * 10, 'PreToolUse', fields);
    // Several share a stamp, so that pages have to break inside a tie.
    await send(START + 1000 + Math.floor(call / 7), 'PostToolUse', {
      ...fields,
      tool_response: { stdout: String(call) },
    });
  }
  await send(START + 2000, 'Stop', { stop_hook_active: true, last_assistant_message: 'Done.' });
  await send(Date.parse('2026-05-01T00:00:00Z'), 'PreToolUse', {
    session_id: 'other',
    cwd: '/elsewhere',
    tool_name: 'Read',
    tool_input: { file_path: '/a', limit: 3, offset: 'x' },
  });
});
afterAll(() => hookline[Symbol.asyncDispose]());

const list = async (args, fields = 'id') => (await hookline.graphql(`{ hooks(${args}) { ${fields} } }`)).hooks;

test('hooks takes every filter together, and parses the input', async () => {
  const { hooks } = await hookline.graphql(`{
    hooks(
      filter: {
        eventType: PreToolUse
        toolName: "Bash"
        sessionId: "abc-123"
        cwd: "/path/to/your/project"
        recordedAt: { from: "2026-04-01T00:00:00Z", to: "2026-04-08T00:00:00Z" }
      }
      sort: { field: recordedAt, direction: DESC }
      limit: 50
      offset: 0
    ) {
      id sessionId eventType toolName toolInput toolResponse prompt cwd recordedAt
      parsedInput {
        __typename
        ... on BashInput   { command description timeout runInBackground }
        ... on ReadInput   { filePath limit offset }
        ... on EditInput   { filePath oldString newString replaceAll }
        ... on GrepInput   { pattern path glob type outputMode }
        ... on GlobInput   { pattern path }
        ... on WriteInput  { filePath content }
      }
    }
  }`);
  expect(hooks).toHaveLength(45);
  expect(hooks[0]).toEqual({
    id: expect.any(String),
    sessionId: 'abc-123',
    eventType: 'PreToolUse',
    toolName: 'Bash',
    toolInput: '{"command":"echo 44","timeout":5,"run_in_background":false}',
    toolResponse: null,
    prompt: null,
    cwd: CWD,
    recordedAt: '2026-04-02T00:00:00.440Z',
    parsedInput: { __typename: 'BashInput', command: 'echo 44', description: null, timeout: 5, runInBackground: false },
  });
});

test.each([
  ['eventType: Stop', 1],
  ['toolName: "Read"', 1],
  ['sessionId: "other"', 1],
  ['sessionId: "nobody"', 0],
  ['cwd: "/elsewhere"', 1],
  ['eventType: Stop, toolName: "Bash"', 0],
  ['recordedAt: { from: "2026-04-02T00:00:00.010Z", to: "2026-04-02T00:00:00.030Z" }', 3],
  ['recordedAt: { from: "2026-04-30T19:00:00-05:00" }', 1],
])('the filter { %s } leaves %d', async (filter, count) => {
  expect(await list(`filter: { ${filter} }`)).toHaveLength(count);
});

test('hooks come newest first, 50 by default, and sort and offset change that', async () => {
  expect((await hookline.graphql('{ hooks { id } }')).hooks).toHaveLength(50);
  expect(await list('limit: 1', 'sessionId')).toEqual([{ sessionId: 'other' }]);
  expect(await list('limit: 1, offset: 2, sort: { direction: ASC }', 'toolUseId')).toEqual([{ toolUseId: 'c2' }]);
  expect(await list('limit: 1, sort: { field: eventType, direction: DESC }', 'eventType')).toEqual([
    { eventType: 'Stop' },
  ]);
  expect(await list('limit: 1, sort: { field: toolName, direction: ASC }', 'toolName')).toEqual([{ toolName: null }]);
  expect(await list('limit: 1, sort: { field: sessionId, direction: ASC }', 'sessionId')).toEqual([
    { sessionId: 'abc-123' },
  ]);
});

test('hooksPaged gives each hook once, by a cursor of recordedAt|id', async () => {
  const seen = [];
  let page;
  do {
    const after = page ? `after: "${page.pageInfo.endCursor}"` : '';
    ({ hooksPaged: page } = await hookline.graphql(`{
      hooksPaged(sessionId: "abc-123" eventType: "PostToolUse" toolName: "Bash" first: 20 ${after}) {
        totalCount
        pageInfo { hasNextPage hasPreviousPage endCursor }
        edges { cursor node { id eventType toolName recordedAt } }
      }
    }`));
    expect(page).toMatchObject({ totalCount: 45, pageInfo: { hasPreviousPage: seen.length > 0 } });
    for (const { cursor, node } of page.edges) expect(atob(cursor)).toBe(`${node.recordedAt}|${node.id}`);
    seen.push(...page.edges.map(({ node }) => ({ id: node.id })));
  } while (page.pageInfo.hasNextPage);
  expect(seen).toEqual(await list('filter: { eventType: PostToolUse }'));
});

test('the Stop fields, and events whose order is not known', async () => {
  expect(
    await list('filter: { eventType: Stop }, limit: 5', 'sessionId stopHookActive lastAssistantMessage concurrent'),
  ).toEqual([{ sessionId: 'abc-123', stopHookActive: true, lastAssistantMessage: 'Done.', concurrent: false }]);
  expect(await list('filter: { eventType: PostToolUse }, limit: 1', 'concurrent')).toEqual([{ concurrent: true }]);
});

test('an input of the wrong type reads as null, and fails nothing', async () => {
  expect(await list('limit: 1', 'parsedInput { ... on ReadInput { filePath limit offset } }')).toEqual([
    { parsedInput: { filePath: '/a', limit: 3, offset: null } },
  ]);
});

test('recordHook and `hookline record` store an event, and a subscription sees both', async () => {
  await using own = await startHookline();
  await own.post({ session_id: 'abc-123', hook_event_name: 'SessionStart' });
  const tail = own.spawn(['hookline', 'tail', '--json']);
  const lines = tail.stdout.pipeThrough(new TextDecoderStream()).values();
  let text = (await lines.next()).value;

  const { recordHook } = await own.graphql(`mutation {
    recordHook(input: { sessionId: "abc-123" eventType: PreToolUse toolName: "Bash" toolInput: "{\\"command\\": \\"ls\\"}" cwd: "/tmp" }) { id recordedAt }
  }`);
  const input = '\ufeff{"session_id":"t","hook_event_name":"Stop"}\r\n';
  expect(await own.run(['hookline', 'record', '--client', 'codex'], { input })).toMatchObject({ code: 0, stdout: '' });
  while (text.split('\n').length < 4) text += (await lines.next()).value;
  expect(
    text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { eventName: 'SessionStart' },
    { ...recordHook, payload: { tool_input: { command: 'ls' }, cwd: '/tmp' } },
    { sessionId: 't', client: 'codex' },
  ]);
  tail.kill();
});

test("a path in a payload is read only if it really lies in the client's own folder", async () => {
  await using own = await startHookline();
  const results = '.claude/projects/p/s/tool-results';
  own.write('private/tool-results/diary.txt', 'private');
  own.write('.claude/.credentials.json', 'private');
  own.write(`${results}/own.txt`, 'whole output');
  symlinkSync(join(own.home, 'private/tool-results/diary.txt'), join(own.home, results, 'link.txt'));
  const paths = [
    `${results}/own.txt`,
    `${results}/link.txt`,
    `${results}/../../../../../private/tool-results/diary.txt`,
    '.claude/.credentials.json',
    `${results}/gone.txt`,
  ];
  for (const path of paths) {
    await own.post({
      session_id: 's',
      hook_event_name: 'PostToolUse',
      tool_response: { persistedOutputPath: `${own.home}/${path}` },
    });
  }
  const [first, ...others] = (
    await own.graphql('{ hooks(sort: { direction: ASC }) { toolResponse toolResponseFull } }')
  ).hooks;
  expect(first.toolResponseFull).toBe('whole output');
  expect(others.map((hook) => hook.toolResponseFull)).toEqual(others.map((hook) => hook.toolResponse));
});

test.each(['String', 'ID'])('one variable of type %s names a session everywhere', async (type) => {
  const uses = 'session(id: $id) { id } hooks(filter: { sessionId: $id }, limit: 1) { sessionId }';
  expect(await hookline.graphql(`query ($id: ${type}!) { ${uses} }`, { id: 'abc-123' })).toEqual({
    session: { id: 'abc-123' },
    hooks: [{ sessionId: 'abc-123' }],
  });
  const { errors } = await hookline.execute(`query ($id: ${type}) { ${uses} }`, { id: 'abc-123' });
  expect(errors).toMatchObject([{ message: expect.stringContaining('"ID!"') }]);
});

test('a subscription to Other hears unknown events, and its totals stay current', async () => {
  await using own = await startHookline();
  const send = (hook_event_name, more) =>
    own.post({ session_id: 's', cwd: '/work/shop', hook_event_name, ...more }, { client: 'codex' });
  const messages = await clientOf(own.paths, own.info()).subscribe(
    'subscription { hookRecorded(eventType: "Other") { eventName session { project { usage { outputTokens } } } } }',
  );
  for (const outputTokens of [10, 20]) {
    await send('PostModelRequest', { response_id: `r${outputTokens}`, model: 'm', token_usage: { output_tokens: 10 } });
    await send('Teleport');
    expect((await messages.next()).value).toEqual({
      hookRecorded: { eventName: 'Teleport', session: { project: { usage: { outputTokens } } } },
    });
  }
  await messages.return();
});
