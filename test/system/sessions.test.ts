import { afterAll, beforeAll, expect, test } from 'bun:test';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { captureNamed } from '../support/captures.ts';
import { startHookline } from '../support/daemon.ts';
import { until } from '../support/scratch.ts';

let hookline;
beforeAll(async () => {
  hookline = await startHookline();
});
afterAll(() => hookline[Symbol.asyncDispose]());

function newSession(client = 'claude-code') {
  const id = crypto.randomUUID();
  return {
    id,
    send: (hook_event_name, more, options) =>
      hookline.post({ session_id: id, hook_event_name, ...more }, { client, ...options }),
    read: async (fields) => (await hookline.graphql(`{ session(id: "${id}") { ${fields} } }`)).session,
  };
}
const bash = (tool_use_id, command = 'ls') => ({ tool_name: 'Bash', tool_use_id, tool_input: { command } });
const minutesAgo = (minutes) => ({ at: Date.now() - minutes * 60_000 });

test.each([
  ['claude-code', 'UserPromptSubmit', {}, 'WORKING', 'ACTIVE'],
  ['claude-code', 'SessionStart', { source: 'compact' }, 'WORKING', 'ACTIVE'],
  ['claude-code', 'PermissionRequest', bash(), 'NEEDS_YOU', 'ACTIVE'],
  ['claude-code', 'PermissionRequest', { ...bash(), agent_id: 'a', agent_type: 'Explore' }, 'NEEDS_YOU', 'ACTIVE'],
  ['claude-code', 'PreToolUse', { tool_name: 'AskUserQuestion', tool_use_id: 'q' }, 'NEEDS_YOU', 'ACTIVE'],
  ['claude-code', 'Stop', {}, 'IDLE', 'IDLE'],
  ['claude-code', 'Interrupt', {}, 'IDLE', 'IDLE'],
  ['claude-code', 'StopFailure', { error: 'billing_error' }, 'IDLE', 'IDLE'],
  ['claude-code', 'SessionEnd', {}, 'ENDED', 'STOPPED'],
  ['codex', 'Interrupt', {}, 'IDLE', 'IDLE'],
  ['codex', 'PostModelRequest', { status: 'failed' }, 'IDLE', 'IDLE'],
])('%s: after a prompt and %s %j the state is %s', async (client, event, fields, state, status) => {
  const session = newSession(client);
  await session.send('UserPromptSubmit', { prompt: 'Go' });
  await session.send(event, fields);
  expect(await session.read('state status')).toEqual({ state, status });
});

test('a background subagent keeps its session working after Stop, and an interrupt ends it', async () => {
  const session = newSession();
  await session.send('SubagentStart', { agent_id: 'a', agent_type: 'Explore' });
  await session.send('Stop', { background_tasks: [{ id: 'a', type: 'subagent' }] });
  expect(await session.read('state backgroundTaskCount subagents { state }')).toEqual({
    state: 'WORKING',
    backgroundTaskCount: 1,
    subagents: [{ state: 'WORKING' }],
  });
  await session.send('Interrupt');
  expect(await session.read('state subagents { state }')).toEqual({ state: 'IDLE', subagents: [{ state: 'ENDED' }] });
});

test('a prompt, a call and then silence is not working for ever', async () => {
  for (const [minutes, state, outcome] of [
    [1, 'WORKING', 'RUNNING'],
    [20, 'IDLE', 'UNKNOWN'],
    [24 * 60, 'ENDED', 'UNKNOWN'],
  ]) {
    const session = newSession();
    await session.send('UserPromptSubmit', { prompt: 'Go' }, minutesAgo(minutes + 1));
    await session.send('PreToolUse', bash('c'), minutesAgo(minutes));
    expect(await session.read('state runs { outcome } toolCalls { outcome }')).toEqual({
      state,
      runs: [{ outcome }],
      toolCalls: [{ outcome }],
    });
  }
});

test('a session ends when its client is killed, and starts again when it is resumed', async () => {
  const session = newSession();
  const client = hookline.spawn(['sleep', '600']);
  await hookline.hook(
    { session_id: session.id, hook_event_name: 'PreToolUse', ...bash('c') },
    { env: { CLAUDE_PID: String(client.pid) } },
  );
  expect(await session.read('state runningCalls { summary }')).toEqual({
    state: 'WORKING',
    runningCalls: [{ summary: 'ls' }],
  });
  client.kill('SIGKILL');
  await until(async () => (await session.read('state')).state === 'ENDED');
  expect(await session.read('stateReason runningCalls { id }')).toEqual({
    stateReason: 'client_gone',
    runningCalls: [],
  });
  await hookline.hook(
    { session_id: session.id, hook_event_name: 'SessionStart', source: 'resume' },
    { env: { CLAUDE_PID: String(process.pid) } },
  );
  expect(await session.read('state')).toEqual({ state: 'IDLE' });
});

test.each([
  [{ prompt_id: 'p1' }, { prompt_id: 'p2' }],
  [{}, {}],
])('prompt, Stop, prompt is one live session with two runs (%j)', async (first, second) => {
  const session = newSession();
  await session.send('UserPromptSubmit', { prompt: 'Again', ...first });
  await session.send('Stop', first);
  await session.send('UserPromptSubmit', { prompt: 'Again', ...second });
  expect(await session.read('state prompts runs { prompt outcome }')).toEqual({
    state: 'WORKING',
    prompts: ['Again', 'Again'],
    runs: [
      { prompt: 'Again', outcome: 'COMPLETED' },
      { prompt: 'Again', outcome: 'RUNNING' },
    ],
  });
});

test.each([['c'], [undefined]])('PostToolUse before its PreToolUse is one finished call (id %p)', async (id) => {
  const session = newSession();
  const at = Date.now();
  await session.send('PostToolUse', { ...bash(id), tool_response: { stdout: 'a.txt' } }, { at: at + 30 });
  await session.send('PreToolUse', bash(id), { at });
  expect(await session.read('toolCalls { name outcome durationMs input output }')).toEqual({
    toolCalls: [{ name: 'Bash', outcome: 'SUCCEEDED', durationMs: 30, input: '{"command":"ls"}', output: 'a.txt' }],
  });
});

test('a response that is a string or a list is stored like any other', async () => {
  const session = newSession();
  await session.send('PostToolUse', { tool_name: 'mcp__a__b', tool_use_id: '1', tool_response: 'plain' });
  await session.send('PostToolUse', {
    tool_name: 'mcp__a__b',
    tool_use_id: '2',
    tool_response: [{ type: 'text', text: 'listed' }],
  });
  expect(await session.read('hooks { toolResponse toolCall { output } }')).toEqual({
    hooks: [
      { toolResponse: 'plain', toolCall: { output: 'plain' } },
      { toolResponse: '[{"type":"text","text":"listed"}]', toolCall: { output: 'listed' } },
    ],
  });
});

test('the project is the repository of the first event, also from a worktree, whatever arrives first', async () => {
  const worktree = join(hookline.home, 'feature');
  const git = (...args) => hookline.run(['git', '-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', ...args]);
  await git('commit', '--allow-empty', '-m', 'Start');
  await git('worktree', 'add', worktree);
  mkdirSync(join(worktree, 'src'));
  const session = newSession();
  await session.send('PostToolUse', { ...bash('c'), cwd: '/somewhere/else' });
  await session.read('id');
  await session.send('SessionStart', { cwd: join(worktree, 'src') }, minutesAgo(1));
  expect(await session.read('cwd project { path sessionCount toolUsage { name count } }')).toEqual({
    cwd: join(worktree, 'src'),
    project: { path: hookline.project, sessionCount: 1, toolUsage: [{ name: 'Bash', count: 1 }] },
  });
  expect(await hookline.graphql('{ project(path: "/somewhere/else") { path } }')).toEqual({ project: null });
});

test('a session is named by a unique start or end of its id', async () => {
  for (const session_id of ['0199-aaaa-x1', '0199-bbbb-x2'])
    await hookline.post({ session_id, hook_event_name: 'Stop' });
  const find = (name) => hookline.execute(`{ session(id: "${name}") { id } }`);
  expect((await find('0199-a')).data.session.id).toBe('0199-aaaa-x1');
  expect((await find('-x2')).data.session.id).toBe('0199-bbbb-x2');
  expect((await find('0199-')).errors[0].message).toContain('several');
  expect((await find('%')).data.session).toBeNull();
});

test('what a captured session did is derived from its hooks alone', async () => {
  await using own = await startHookline();
  own.write(
    '.claude/skills/release/SKILL.md',
    '\ufeff---\r\nname: Release\r\ndescription: Use when: shipping\r\n---\r\nSteps',
  );
  const { hooks, expected } = captureNamed('claude-code/tools');
  for (const text of hooks()) await own.post(text);
  const answer = await own.graphql(`{
    sessions { prompts editedFiles errorCount errors { id toolName errorMessage } skillsUsed { name count } toolUsage { name count } tokenUsage { inputTokens } costUsd }
    stats { totalSessions totalHooks avgHooksPerSession totalErrors totalToolCalls topTools(limit: 1) { name count }
      hooksByDay(days: 2) { count } hooksByCwd(limit: 1) { sessionCount } hooksByEventType { eventType count } toolErrorRates { toolName totalCalls errorCount errorRate } }
    fileHistory(path: "/home/dev/shop/src/cart.js") { access toolCall { outcome } }
    projects { path encodedName skillsUsed { name count } }
    userSkills { name description dirName }
  }`);
  const [session] = answer.sessions;
  expect(Object.fromEntries(session.toolUsage.map(({ name, count }) => [name, count]))).toEqual(expected.toolCalls);
  expect(
    session.errors.map(({ id, toolName }) => ({ id, name: toolName })).sort((a, b) => a.id.localeCompare(b.id)),
  ).toEqual(expected.toolResultsWithError);
  expect(session).toMatchObject({
    prompts: expected.prompts,
    editedFiles: ['/home/dev/shop/src/cart.js', '/home/dev/shop/src/tax.js'],
    errorCount: 6,
    skillsUsed: [{ name: 'release', count: 1 }],
    // No hook of this client carries tokens, and unknown is not zero.
    tokenUsage: null,
    costUsd: null,
  });
  const total = hooks().length;
  expect(answer.stats).toMatchObject({
    totalSessions: 1,
    totalHooks: total,
    avgHooksPerSession: total,
    totalErrors: 6,
    totalToolCalls: 15,
    topTools: [{ name: 'Read', count: 3 }],
    hooksByCwd: [{ sessionCount: 1 }],
  });
  expect(answer.stats.hooksByDay.reduce((sum, day) => sum + day.count, 0)).toBe(total);
  expect(answer.stats.hooksByEventType).toContainEqual({ eventType: 'UserPromptSubmit', count: 2 });
  expect(answer.stats.toolErrorRates).toContainEqual({
    toolName: 'Bash',
    totalCalls: 2,
    errorCount: 1,
    errorRate: 0.5,
  });
  expect(answer.fileHistory.map(({ access, toolCall }) => `${access} ${toolCall.outcome}`)).toEqual([
    'WRITE FAILED',
    'WRITE SUCCEEDED',
    'READ SUCCEEDED',
  ]);
  expect(answer.projects).toEqual([
    { path: '/home/dev/shop', encodedName: '-home-dev-shop', skillsUsed: [{ name: 'release', count: 1 }] },
  ]);
  if (!own.env.HOOKLINE_DATABASE_URL)
    expect(answer.userSkills).toEqual([{ name: 'Release', description: 'Use when: shipping', dirName: 'release' }]);

  const { summarizeSession } = await own.graphql(
    `mutation { summarizeSession(sessionId: "${expected.sessions[0]}") { summary } }`,
  );
  for (const line of ['- Add tax to the cart', '- /home/dev/shop/src/tax.js', '- cd src && ls', 'Exit code 3'])
    expect(summarizeSession.summary).toContain(line);
});

test('percentiles and the slowest calls are exact', async () => {
  const session = newSession();
  const durations = Array.from({ length: 200 }, (_, index) => (index * 7919) % 5003);
  await Promise.all(
    durations.map((duration_ms, index) =>
      session.send('PostToolUse', { tool_name: 'Timed', tool_use_id: `t${index}`, duration_ms }),
    ),
  );
  const sorted = durations.toSorted((a, b) => a - b);
  const answer = await hookline.graphql(
    '{ stats { tools { toolName p50Ms p90Ms p99Ms maxMs } } slowestToolCalls(limit: 2) { durationMs } }',
  );
  expect(answer.stats.tools).toContainEqual({
    toolName: 'Timed',
    p50Ms: sorted[99],
    p90Ms: sorted[179],
    p99Ms: sorted[197],
    maxMs: sorted[199],
  });
  expect(answer.slowestToolCalls).toEqual([{ durationMs: sorted[199] }, { durationMs: sorted[198] }]);
});

test('a late Stop that names no run ends the one that was open at its time', async () => {
  const session = newSession();
  const at = Date.now() - 60_000;
  await session.send('UserPromptSubmit', { prompt: 'Second' }, { at: at + 9000 });
  await session.read('id');
  await session.send('UserPromptSubmit', { prompt: 'First' }, { at });
  await session.send('Stop', {}, { at: at + 2000 });
  const time = (offset) => new Date(at + offset).toISOString();
  expect((await session.read('runs { startedAt endedAt outcome }')).runs).toEqual([
    { startedAt: time(0), endedAt: time(2000), outcome: 'COMPLETED' },
    { startedAt: time(9000), endedAt: null, outcome: 'RUNNING' },
  ]);
});

test('a page of runs has the calls that name them, and those that name none and were made meanwhile', async () => {
  const { send, read } = newSession();
  for (const [index, prompt_id] of ['p1', 'p2', 'p3'].entries())
    await send('UserPromptSubmit', { prompt_id, prompt: prompt_id }, minutesAgo(30 - 10 * index));
  await send('PreToolUse', { ...bash('late'), prompt_id: 'p1' }, minutesAgo(15));
  await send('PreToolUse', { ...bash('named'), prompt_id: 'p2' }, minutesAgo(14));
  await send('PreToolUse', bash('unnamed'), minutesAgo(13));
  await send('PreToolUse', bash('last'), minutesAgo(5));
  const fields = '{ prompt toolCallCount toolCalls { id } }';
  const expected = [['late'], ['named', 'unnamed'], ['last']].map((ids, index) => ({
    prompt: `p${index + 1}`,
    toolCallCount: ids.length,
    toolCalls: ids.map((id) => ({ id })),
  }));
  expect((await read(`runs ${fields}`)).runs).toEqual(expected);
  for (const [offset, run] of expected.entries())
    expect((await read(`runs(limit: 1, offset: ${offset}) ${fields}`)).runs).toEqual([run]);
});

test('ends that name no run give the same runs in any order of arrival', async () => {
  const at = Date.now() - 60_000;
  const events = [
    ['UserPromptSubmit', { prompt: 'First', prompt_id: 'p1' }, 0],
    ['Stop', { prompt_id: 'p1' }, 1000],
    ['UserPromptSubmit', { prompt: 'Second' }, 2000],
    ['Interrupt', {}, 3000],
    ['UserPromptSubmit', { prompt: 'Third' }, 4000],
    ['Stop', {}, 5000],
  ];
  const time = (offset) => new Date(at + offset).toISOString();
  for (const order of ['012345', '013524', '531042', '051423', '543210']) {
    const session = newSession();
    for (const [event, fields, offset] of [...order].map((index) => events[index])) {
      await session.send(event, fields, { at: at + offset });
      await session.read('id');
    }
    expect({ order, ...(await session.read('runs { endedAt outcome }')) }).toEqual({
      order,
      runs: [
        { endedAt: time(1000), outcome: 'COMPLETED' },
        { endedAt: time(3000), outcome: 'INTERRUPTED' },
        { endedAt: time(5000), outcome: 'COMPLETED' },
      ],
    });
  }
});

test('an event from a clock that jumped ahead and came back pins nothing', async () => {
  const session = newSession();
  const nextYear = { at: Date.now() + 365 * 24 * 3600_000 };
  await session.send('SessionEnd', { model: 'then' }, nextYear);
  expect(await session.read('state')).toEqual({ state: 'ENDED' });
  await session.send('UserPromptSubmit', { prompt: 'Go', model: 'now' }, minutesAgo(20));
  expect(await session.read('state model')).toEqual({ state: 'IDLE', model: 'now' });
  await session.send('PreToolUse', bash('c'));
  await session.send('SubagentStart', { agent_id: 'a', agent_type: 'Explore' });
  expect(await session.read('state toolCalls { outcome } subagents { state }')).toEqual({
    state: 'WORKING',
    toolCalls: [{ outcome: 'RUNNING' }],
    subagents: [{ state: 'WORKING' }],
  });
});

test('the events of a clock that is always ahead keep their own order', async () => {
  const session = newSession();
  await session.send('Stop', {}, minutesAgo(-60));
  await session.send('UserPromptSubmit', { prompt: 'Go' }, minutesAgo(-59));
  expect(await session.read('state')).toEqual({ state: 'IDLE' });
});
