import { afterAll, beforeAll, expect, test } from 'bun:test';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { captureNamed, captures } from '../support/captures.ts';
import { startHookline } from '../support/daemon.ts';

let hookline;
beforeAll(async () => {
  hookline = await startHookline();
  captureNamed('claude-code/large-output').copyTranscriptsTo(hookline.home);
  for (const { client, hooks } of captures)
    for (const text of hooks(hookline.home)) await hookline.post(text, { client });
  rmSync(join(hookline.home, '.claude'), { recursive: true });
});
afterAll(() => hookline[Symbol.asyncDispose]());

const sessionOf = async (title, fields) => {
  const id = JSON.parse(captureNamed(title).hooks()[0]).session_id;
  return (await hookline.graphql(`{ session(id: "${id}") { ${fields} } }`)).session;
};
const hooksOf = async (eventType, fields) =>
  (
    await hookline.graphql(
      `{ hooks(filter: { eventType: ${eventType} }, sort: { direction: ASC }, limit: 1000) { ${fields} } }`,
    )
  ).hooks;

test('every captured payload comes back with all its fields and values, in order', async () => {
  const { hooks } = await hookline.graphql(
    '{ hooks(limit: 1000, sort: { direction: ASC }) { client eventType payload } }',
  );
  const sent = captures.flatMap(({ client, hooks }) =>
    hooks(hookline.home).map((payload) => ({ client, eventType: JSON.parse(payload).hook_event_name, payload })),
  );
  expect(hooks).toEqual(sent);
});

test('the fields that hook authors get wrong are typed fields', async () => {
  expect((await hooksOf('PostToolUse', 'durationMs'))[0].durationMs).toBeNumber();
  expect(await hooksOf('SessionEnd', 'reason')).toContainEqual({ reason: 'clear' });
  expect(await hooksOf('InstructionsLoaded', 'loadReason memoryType')).toContainEqual({
    loadReason: 'session_start',
    memoryType: 'Project',
  });
  expect(await hooksOf('PostToolBatch', 'toolCalls { toolName toolUseId toolInput toolResponse }')).toContainEqual({
    toolCalls: [
      {
        toolName: 'Bash',
        toolUseId: 'toolu_apierror_0001',
        toolInput: '{"command":"echo ok","description":"Run a command"}',
        toolResponse: 'ok',
      },
    ],
  });
  expect(
    await hooksOf('Stop', 'stopHookActive lastAssistantMessage backgroundTasks { type status } sessionCrons { id }'),
  ).toContainEqual({
    stopHookActive: false,
    lastAssistantMessage: 'Waiting for the count.',
    backgroundTasks: [{ type: 'subagent', status: 'running' }],
    sessionCrons: [],
  });
});

test("MessageDisplay's pieces are joined into messages", async () => {
  const pieces = captureNamed('claude-code/interactive')
    .hooks()
    .map((text) => JSON.parse(text))
    .filter((hook) => hook.message_id);
  const first = pieces.filter((piece) => piece.message_id === pieces[0].message_id);
  const { displayedMessages } = await sessionOf('claude-code/interactive', 'displayedMessages { id text final }');
  expect(first.length).toBeGreaterThan(1);
  expect(displayedMessages[0]).toEqual({
    id: first[0].message_id,
    text: first.map((piece) => piece.delta).join(''),
    final: true,
  });
});

test("a large output outlives the client's clean-up, and any other result is its own full form", async () => {
  const hooks = await hooksOf('PostToolUse', 'toolUseId toolResponse toolResponseFull');
  const full = (id) => hooks.find((hook) => hook.toolUseId === id).toolResponseFull;
  expect(full('toolu_largeoutput_0001')).toHaveLength(38_893);
  expect(full('toolu_largeoutput_0002')).toHaveLength(52_000);
  const others = hooks.filter((hook) => !hook.toolUseId.includes('largeoutput'));
  expect(others.map((hook) => hook.toolResponseFull)).toEqual(others.map((hook) => hook.toolResponse));
});

test('subagents are derived from the hooks, and a compaction is none', async () => {
  const { subagents } = await sessionOf('claude-code/subagents', 'subagents { id type: agentType }');
  expect(subagents).toEqual(captureNamed('claude-code/subagents').expected.subagents);
  expect(await sessionOf('claude-code/compaction', 'subagents { id }')).toEqual({ subagents: [] });
});
