import { expect, test } from 'bun:test';
import { startHookline } from '../../support/daemon.ts';
import { connectMcp } from '../../support/mcp.ts';
import { until } from '../../support/scratch.ts';
import { newId, overEveryConnection } from './connections.ts';

const RULES = `
[[rule]]
name = "no fetching"
action = "deny"
tool = "WebFetch"

[[rule]]
name = "deploys need a person"
action = "ask"
tool = "Deploy"

[[rule]]
name = "no pushing"
action = "deny"
command = "git push"
`;

const sha256 = (text) => Bun.CryptoHasher.hash('sha256', text, 'hex');
const denial = (reason) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
});
const UNAVAILABLE = denial('authorization_unavailable');
const callIn = (session_id) => ({ event_name: 'PreToolUse', session_id, tool_name: 'Bash', tool_use_id: newId() });

const ASK = {
  tool_authorize: (mcp, session, args) =>
    mcp.call('tool_authorize', { ...callIn(session), request_id: newId(), input_sha256: sha256('{}'), ...args }),
  tool_authorize_codex: (mcp, session, args, meta = { threadId: session }) =>
    mcp.call('tool_authorize_codex', { ...callIn(session), turn_id: 't1', ...args }, meta),
};

const shared = overEveryConnection(({ hookline, as }) => {
  const control = (verb, scope) =>
    hookline.graphql(`mutation ($scope: ControlScope!) { ${verb}(scope: $scope) { reachable } }`, { scope });

  for (const [tool, client] of [
    ['tool_authorize', 'claude-code'],
    ['tool_authorize_codex', 'codex'],
  ]) {
    const ask = async (...request) => ASK[tool](await as(client), ...request);

    test(`${tool} gives no decision until the session is stopped, and none after it is resumed`, async () => {
      const sessionId = newId();
      expect(await ask(sessionId)).toEqual({});
      await control('stop', { sessionId });
      expect(await ask(sessionId)).toEqual(denial('runtime_stopped'));
      expect(await ask(newId())).toEqual({});
      await control('resume', { sessionId });
      expect(await ask(sessionId)).toEqual({});
    });

    test(`${tool} applies rules on tools, and cannot apply those on commands`, async () => {
      hookline.write('.hookline/rules.toml', RULES);
      expect(await ask(newId(), { tool_name: 'WebFetch' })).toEqual(denial('rule_denied'));
      expect(await ask(newId(), { tool_name: 'Bash' })).toEqual({});
    });

    test(`${tool} waits for a person, and does not answer allow even then`, async () => {
      hookline.write('.hookline/rules.toml', RULES);
      for (const [verb, answer] of [
        ['approve', {}],
        ['deny', denial('approval_denied')],
      ]) {
        const session = newId();
        const asked = ask(session, { tool_name: 'Deploy' });
        const { id } = await until(async () =>
          (await hookline.graphql('{ approvals { id sessionId } }')).approvals.find(
            ({ sessionId }) => sessionId === session,
          ),
        );
        await hookline.graphql(`mutation { ${verb}(id: "${id}") { id } }`);
        expect(await asked).toEqual(answer);
      }
    });

    test(`${tool} denies in another credential's session, stopped or not`, async () => {
      const sessionId = newId();
      await using other = await connectMcp(hookline, { client });
      await ASK[tool](other, sessionId);
      expect(await ask(sessionId)).toEqual(UNAVAILABLE);
      await control('stop', { sessionId });
      expect(await ask(sessionId)).toEqual(UNAVAILABLE);
    });
  }

  test('tool_authorize requires all but turn_id', async () => {
    const ask = async (args) => ASK.tool_authorize(await as('claude-code'), newId(), args);
    for (const field of ['event_name', 'session_id', 'tool_name', 'tool_use_id', 'request_id', 'input_sha256']) {
      await expect(ask({ [field]: undefined })).rejects.toThrow(field);
    }
    await expect(ask({ event_name: 'PostToolUse' })).rejects.toThrow('event_name');
    for (const input_sha256 of ['abc', 'g'.repeat(64)]) await expect(ask({ input_sha256 })).rejects.toThrow('SHA-256');
    for (const turn_id of ['p1', '']) expect(await ask({ turn_id })).toEqual({});
  });

  test('a request_id holds for one input, and its retry is judged anew', async () => {
    const [mcp, sessionId] = [await as('bridge'), newId()];
    const ask = (input_sha256) =>
      ASK.tool_authorize(mcp, sessionId, { request_id: 'r1', tool_use_id: 'c1', input_sha256 });
    expect(await ask(sha256('ls'))).toEqual({});
    expect(await ask(sha256('rm'))).toEqual(UNAVAILABLE);
    expect(await ask(sha256('ls').toUpperCase())).toEqual({});
    await control('stop', { sessionId });
    expect(await ask(sha256('ls'))).toEqual(denial('runtime_stopped'));
  });

  test('tool_authorize_codex denies without threadId or any parameter, since an error would let the call run', async () => {
    const mcp = await as('codex');
    expect(await ASK.tool_authorize_codex(mcp, newId(), {}, {})).toEqual(UNAVAILABLE);
    for (const field of ['event_name', 'session_id', 'turn_id', 'tool_name', 'tool_use_id']) {
      expect(await ASK.tool_authorize_codex(mcp, newId(), { [field]: undefined })).toEqual(UNAVAILABLE);
    }
    const { _meta } = await mcp.send('tool_authorize_codex', { ...callIn(newId()), turn_id: 't1' });
    expect(_meta['hookline/error'].message).toContain('_meta.threadId');
  });

  test("a Codex subagent is known by its thread, and is held by its own stop and by its session's", async () => {
    const [mcp, sessionId, child, sibling] = [await as('codex'), newId(), newId(), newId()];
    const ask = (threadId) => ASK.tool_authorize_codex(mcp, sessionId, {}, { threadId });
    await ask(child);
    await control('stop', { sessionId, agentId: child });
    expect([await ask(child), await ask(sibling)]).toEqual([denial('runtime_stopped'), {}]);
    await control('stop', { sessionId });
    expect(await ask(sibling)).toEqual(denial('runtime_stopped'));
  });
});

test("a project's stop holds from a thread's first call", async () => {
  await shared.hookline('stop', '--project', shared.project);
  for (const transport of ['http', 'stdio']) {
    await using mcp = await connectMcp(shared, { transport, project: shared.project });
    expect(await ASK.tool_authorize(mcp, newId())).toEqual(denial('runtime_stopped'));
  }
  await shared.hookline('resume', '--project', shared.project);
});

test('asking the guard leaves no record of a thread in an excluded project', async () => {
  await using hookline = await startHookline({ config: '[privacy]\nexcluded_projects = ["/srv/secret"]\n' });
  await using mcp = await connectMcp(hookline, { client: 'codex' });
  for (const [session_id, cwd] of [
    ['hidden', '/srv/secret'],
    ['shown', '/srv/open'],
  ]) {
    await mcp.call('codex_hook_event', { session_id, cwd, event_name: 'SessionStart', model: 'gpt-5.5' });
    await hookline.graphql('{ sessionCount }');
    expect(await ASK.tool_authorize_codex(mcp, session_id)).toEqual({});
  }
  expect((await hookline.graphql('{ sessions { id toolCallCount } }')).sessions).toEqual([
    { id: 'shown', toolCallCount: 1 },
  ]);
});

test('a stdio server revives a daemon that died, and after `down` it denies and starts nothing', async () => {
  await using hookline = await startHookline();
  const mcp = await connectMcp(hookline, { transport: 'stdio', client: 'codex' });
  const { pid } = hookline.info();
  process.kill(pid, 'SIGKILL');
  await until(async () => Bun.deepEquals(await ASK.tool_authorize_codex(mcp, 'one'), {}));
  expect(hookline.info().pid).not.toBe(pid);

  await hookline.hookline('down');
  for (const ask of Object.values(ASK)) expect(await ask(mcp, 'one')).toEqual(UNAVAILABLE);
  await expect(mcp.call('chat_events_list')).rejects.toThrow('hookline up');
  expect(await mcp.toolNames()).toContain('tool_authorize_codex');
  expect(JSON.parse((await hookline.run(['hookline', 'status', '--json'])).stdout).running).toBe(false);
});

test('stopping a thread that reports over MCP and has never asked says that the stop may not hold', async () => {
  await using mcp = await connectMcp(shared, { client: 'claude-code' });
  const [reporting, asking] = [newId(), newId()];
  await mcp.call('claude_hook_event', { session_id: reporting, event_name: 'UserPromptSubmit' });
  await ASK.tool_authorize(mcp, asking);
  expect(await shared.hookline('stop', reporting)).toContain('only if it asks before each call');
  expect(await shared.hookline('stop', asking)).not.toContain('only if it asks');
});
