import { expect, test } from 'bun:test';
import { reasonIn, ruleText, startGuarded } from '../support/guarded.ts';
import { until } from '../support/scratch.ts';

const AT_TERMINAL = { env: { CLAUDE_CODE_ENTRYPOINT: 'cli' } };
const ASK = ruleText('ask', 'command = "deploy"') + ruleText('ask', 'path = "*.sql"');
const permission = (h, command, fields) =>
  h.call(command, { hook_event_name: 'PermissionRequest', tool_use_id: undefined, ...fields });
const firstPending = (h, fields) => until(async () => (await h.pending(fields))[0]);

test('an ask rule holds a call even when permissions are bypassed, and the first answer wins', async () => {
  await using h = await startGuarded({ rules: ASK });
  const held = h.decide(h.call('deploy --now', { permission_mode: 'bypassPermissions' }), AT_TERMINAL);
  const { id } = await firstPending(h);
  expect(await h.hookline('approvals')).toContain('deploy --now');
  await until(async () => (await h.session('state')).state === 'NEEDS_YOU');
  const answers = await Promise.all([1, 2].map(() => h.run(['hookline', 'approve', id])));
  expect(answers.map(({ code }) => code).sort()).toEqual([0, 1]);
  expect((await held).hookSpecificOutput.permissionDecision).toBe('allow');
  expect(await h.session('state')).toEqual({ state: 'WORKING' });

  const edit = h.post(
    h.call('', { tool_name: 'Edit', tool_input: { file_path: '/a/b.sql', old_string: 'keep', new_string: 'drop' } }),
  );
  const request = await firstPending(h, 'id diff');
  expect(request.diff).toBe('--- /a/b.sql\n+++ /a/b.sql\n@@\n-keep\n+drop');
  await h.hookline('deny', request.id, '--reason', 'Not on a Friday');
  expect(reasonIn(await edit)).toMatch(/^approval_denied.*Not on a Friday$/);
  expect((await h.decisions()).map(({ action }) => action)).toEqual(['ASK', 'APPROVE', 'ASK', 'DENY']);
});

test('a request outlives its daemon, is made without one, and goes when its hook does', async () => {
  await using h = await startGuarded({ rules: ASK });
  const first = h.hook(h.call('deploy one'), { client: 'codex' });
  const { id } = await firstPending(h);
  await h.killDaemon();
  const second = h.hook(h.call('deploy two'), { client: 'codex' });
  await h.hookline('approve', id);
  // Codex takes `allow` for a failure, so it is told nothing.
  expect(await first).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(await firstPending(h, 'command')).toEqual({ command: 'deploy two' });
  second.kill('SIGKILL');
  await until(async () => (await h.pending()).length === 0);
});

test('with no answer in time the call is denied', async () => {
  await using h = await startGuarded({ rules: ASK, config: '[guard]\nhold_seconds = 0.3' });
  expect(reasonIn(await h.decide(h.call('deploy')))).toStartWith('approval_timeout');
  expect(await h.pending()).toEqual([]);
});

test("a terminal's own prompt can be answered from here, clears itself, and is denied by a stop", async () => {
  await using h = await startGuarded({ rules: ASK });
  expect((await h.decide(h.call('deploy'), AT_TERMINAL)).hookSpecificOutput.permissionDecision).toBe('ask');
  const approved = h.decide(permission(h, 'deploy'), AT_TERMINAL);
  const request = await firstPending(h, 'id rule mayBeAnswered');
  expect(request).toMatchObject({ rule: 'r', mayBeAnswered: true });
  await h.hookline('approve', request.id);
  expect((await approved).hookSpecificOutput.decision).toEqual({ behavior: 'allow' });

  const local = h.decide(permission(h, 'touch a'), AT_TERMINAL);
  await firstPending(h);
  await h.post(h.call('touch b', { hook_event_name: 'PostToolUse' }));
  expect(await h.pending()).toHaveLength(1);
  await h.post(h.call('touch a', { hook_event_name: 'PostToolUse' }));
  expect(await local).toBeUndefined();

  const stopped = h.decide(permission(h, 'touch c'), AT_TERMINAL);
  await firstPending(h);
  await h.hookline('stop', 's1');
  expect((await stopped).hookSpecificOutput.decision).toMatchObject({ behavior: 'deny', interrupt: true });
  expect(await h.pending()).toEqual([]);
});

test('a prompt that a hold would hide is only listed, until remote approvals are on', async () => {
  await using h = await startGuarded();
  expect(await h.decide(permission(h, 'touch a'), { client: 'codex' })).toBeUndefined();
  const [{ id, answerable }] = await h.pending('id answerable');
  expect(answerable).toBe(false);
  expect(await h.run(['hookline', 'approve', id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('remote_approvals'),
  });
  await h.post(h.event('Interrupt'), { client: 'codex' });
  await until(async () => (await h.pending()).length === 0);

  h.write('.hookline/config.toml', '[guard]\nremote_approvals = true');
  const held = h.decide(permission(h, 'touch b'), { client: 'codex' });
  await h.hookline('approve', (await firstPending(h)).id);
  expect(await held).toEqual({
    hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
  });
});

test('lifting a restraint makes no headless run wait, and one approval lets one retry through', async () => {
  await using h = await startGuarded();
  const reason = reasonIn(await h.post(h.call('hookline resume --all')));
  const [{ id }] = await h.pending();
  expect(reason).toEndWith(`hookline approve ${id}`);
  expect(reasonIn(await h.post(h.call(`hookline approve ${id}`)))).toStartWith('approval_denied');
  await h.hookline('approve', id);
  const decisionOn = async (fields) =>
    (await h.post(h.call('hookline resume --all', fields))).hookSpecificOutput.permissionDecision;
  expect([await decisionOn({ session_id: 's2' }), await decisionOn(), await decisionOn()]).toEqual([
    'deny',
    'allow',
    'deny',
  ]);
});

test('a request shows no secret, and subscribers hear of it', async () => {
  await using h = await startGuarded({ rules: ASK });
  const body = JSON.stringify({ query: 'subscription { guardChanged { kind sessionId } }' });
  const stream = await h.request('/graphql', {
    method: 'POST',
    body,
    headers: { 'content-type': 'application/json', accept: 'text/event-stream' },
  });
  const held = h.post(h.call('deploy postgres://app:Zq8vX2mK9pLw4@db/shop'));
  let heard = '';
  for await (const chunk of stream.body) {
    heard += Buffer.from(chunk);
    if (heard.includes('{"kind":"APPROVAL","sessionId":"s1"}')) break;
  }
  const [request] = await h.pending('id command input');
  expect(request.command).toStartWith('deploy postgres://app:');
  expect(JSON.stringify(request)).not.toContain('Zq8vX2mK9pLw4');
  await h.hookline('deny', request.id);
  await held;
});
