import { expect, test } from 'bun:test';
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { writeStateFile } from '../../src/guard/state-file.ts';
import { reasonIn, ruleText, startGuarded } from '../support/guarded.ts';
import { scratchFolder, until } from '../support/scratch.ts';

const statusOf = async (guarded) => (await guarded.session('control { status }'))?.control?.status;

test('a stop is requested, then enforced on calls, skills, permissions and prompts, until it is resumed', async () => {
  await using h = await startGuarded();
  await h.post(h.event('UserPromptSubmit', { prompt: 'go', prompt_id: 'p1' }));
  expect(await h.hook(h.call('ls'))).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(await h.hookline('stop', 's1')).toContain('A command that has started runs to its end');
  expect(await statusOf(h)).toBe('STOP_REQUESTED');

  expect(await h.decide(h.call('ls', { prompt_id: 'p1' }))).toMatchObject({
    continue: false,
    hookSpecificOutput: { permissionDecision: 'deny' },
  });
  expect(await h.session('state control { status }')).toEqual({ state: 'IDLE', control: { status: 'STOPPED' } });
  for (const fields of [
    { agent_id: 'nested' },
    { hook_event_name: 'PreSkillShellCommand' },
    { hook_event_name: 'PermissionRequest' },
  ])
    expect(reasonIn(await h.post(h.call('ls', fields)))).toStartWith('runtime_stopped: ');
  expect(await h.post(h.event('UserPromptSubmit', { prompt: 'more' }))).toEqual({
    decision: 'block',
    reason: expect.stringContaining('hookline resume s1'),
  });
  expect(await h.session('state')).toEqual({ state: 'IDLE' });
  expect(await h.post(h.call('ls', { session_id: 's2' }))).toBeUndefined();

  await h.hookline('resume', 's1', '--message', 'Leave the pineapple alone');
  expect(
    (await h.post(h.event('UserPromptSubmit', { prompt: 'more' }))).hookSpecificOutput.additionalContext,
  ).toEndWith('Leave the pineapple alone');
  expect(await h.post(h.call('ls'))).toBeUndefined();
  expect(await statusOf(h)).toBeUndefined();
  expect((await h.decisions('action command')).slice(0, 2)).toEqual([
    { action: 'STOP', command: null },
    { action: 'DENY', command: 'ls' },
  ]);
  const files = readdirSync(h.paths.root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes('pineapple'))).toEqual(
    [],
  );
});

test('a subagent, a project and everything are scopes, and a project is where the session began', async () => {
  await using h = await startGuarded();
  const isDenied = async (fields) => (await h.post(h.call('ls', fields))) !== undefined;
  await h.post(h.event('SubagentStart', { agent_id: 'helper-1', agent_type: 'Explore' }));
  await h.hookline('stop', '--agent', 'helper');
  expect([await isDenied({ agent_id: 'helper-1' }), await isDenied({})]).toEqual([true, false]);

  await h.hookline('stop', '--project', '.');
  expect([
    await isDenied({ cwd: '/' }),
    await isDenied({ session_id: 'later' }),
    await isDenied({ session_id: 'away', cwd: '/' }),
  ]).toEqual([true, true, false]);
  await h.graphql('mutation { stop(scope: { all: true }) { reachable } }');
  await h.graphql('mutation { resumeSession(sessionId: "away") { id } }');
  expect([await isDenied({ session_id: 'away' }), await isDenied({ session_id: 'new', cwd: '/' })]).toEqual([
    false,
    true,
  ]);
  await h.hookline('resume', '--all');
  expect(await h.graphql('{ controls { kind } }')).toEqual({ controls: [] });
  expect((await h.run(['hookline', 'stop'])).code).toBe(2);
});

test("a subagent's stop reaches those that it started, also one that is heard of later", async () => {
  await using h = await startGuarded();
  async function start(agentId, parentAgentId) {
    const file = `.claude/projects/shop/s1/subagents/agent-${agentId}`;
    const line = { type: 'user', sessionId: 's1', agentId, isSidechain: true, uuid: agentId };
    h.write(`${file}.meta.json`, JSON.stringify({ agentType: 'Explore', parentAgentId }));
    h.write(`${file}.jsonl`, `${JSON.stringify({ ...line, timestamp: new Date(), message: { content: 'Go' } })}\n`);
    await h.hookline('import');
  }
  const denied = (...agents) =>
    Promise.all(agents.map(async (agent_id) => (await h.post(h.call('ls', { agent_id }))) !== undefined));
  await h.post(h.call('ls'));
  await start('parent');
  await start('child', 'parent');
  await start('other');
  await h.hookline('stop', '--agent', 'parent');
  expect(await denied('parent', 'child', 'other', undefined)).toEqual([true, true, false, false]);

  await h.hookline('resume', '--agent', 'child');
  await start('late', 'parent');
  await until(async () => (await denied('late'))[0]);
  expect(await denied('child')).toEqual([false]);
  await h.hookline('resume', '--agent', 'parent');
  expect(await h.graphql('{ controls { kind } }')).toEqual({ controls: [] });
});

test('a rules file that was never valid denies only what it may have meant to forbid', async () => {
  await using h = await startGuarded({
    rules: ruleText('deny', 'command = "rm"') + ruleText('dney', 'command = "git push"\nflag = "-f"'),
  });
  const codeOf = async (command) => reasonIn(await h.post(h.call(command)))?.split(':')[0];
  expect([await codeOf('ls'), await codeOf('rm a'), await codeOf('git push')]).toEqual([
    undefined,
    'authorization_unavailable',
    'authorization_unavailable',
  ]);
  h.write('.hookline/rules.toml', '[[rule]\n');
  expect(await codeOf('ls')).toBe('authorization_unavailable');
});

test('stops and rules hold with the daemon killed, and are logged when it is back', async () => {
  await using h = await startGuarded({ rules: ruleText('deny', 'command = "rm"') });
  await h.post(h.event('SessionStart'), { client: 'codex' });
  await h.hookline('stop', '--project', h.project);
  await h.killDaemon();
  const away = { session_id: 's2', cwd: '/' };
  expect(reasonIn(await h.decide(h.call('ls', { cwd: '/' }), { client: 'codex' }))).toStartWith('runtime_stopped');
  expect(reasonIn(await h.decide(h.call('rm x', { ...away, tool_use_id: 'c1' })))).toStartWith('rule_denied');
  expect(await h.decide(h.call('ls', away))).toBeUndefined();
  await h.hook(h.call('rm x', { ...away, tool_use_id: 'c1', hook_event_name: 'PostToolUse', tool_response: 'gone' }));

  h.write('.hookline/guard/state.json', '{"contr');
  expect(reasonIn(await h.decide(h.call('ls', away)))).toMatch(/^authorization_unavailable.*hookline up/);
  await h.hookline('up');
  await until(async () => (await h.decisions()).some(({ action }) => action === 'RAN_ANYWAY'));
  expect((await h.decisions()).filter(({ action }) => action === 'DENY').map(({ code }) => code)).toEqual([
    'runtime_stopped',
    'rule_denied',
    'authorization_unavailable',
  ]);
  await h.killDaemon();
  expect(reasonIn(await h.decide(h.call('ls')))).toStartWith('runtime_stopped');
});

test('with no key, so that no daemon starts, stop and resume still work and the next daemon keeps them', async () => {
  await using h = await startGuarded();
  await h.post(h.call('ls'));
  await h.hookline('down');
  renameSync(h.paths.key, `${h.paths.key}.away`);
  expect(await h.hookline('stop', '--project', '.')).toContain('hooks enforce it');
  expect(reasonIn(await h.decide(h.call('ls', { cwd: '/' })))).toStartWith('runtime_stopped');
  await h.hookline('resume', '--all');
  expect(await h.decide(h.call('ls'))).toBeUndefined();
  await h.hookline('stop', '--all');
  renameSync(`${h.paths.key}.away`, h.paths.key);
  await h.hookline('up');
  expect(reasonIn(await h.post(h.call('ls')))).toStartWith('runtime_stopped');
});

test('a pause holds a call across a killed daemon, and resume releases it with its message', async () => {
  await using h = await startGuarded();
  await h.post(h.event('SessionStart'));
  await h.hookline('pause', 's1');
  expect(await statusOf(h)).toBe('PAUSE_REQUESTED');
  const held = h.decide(h.call('ls'));
  await until(async () => (await statusOf(h)) === 'PAUSED');
  await h.killDaemon();
  await h.hookline('up');
  expect(Bun.peek.status(held)).toBe('pending');
  const other = h.post(h.call('ls', { session_id: 's2' }));
  expect(await other).toBeUndefined();
  await h.hookline('resume', 's1');
  expect(await held).toBeUndefined();

  await h.hookline('pause', 's1');
  const open = h.post(h.call('ls'));
  await until(async () => (await statusOf(h)) === 'PAUSED');
  await h.hookline('resume', 's1', '-m', 'Go slowly');
  expect(await open).toEqual({
    hookSpecificOutput: { hookEventName: 'PreToolUse', additionalContext: expect.stringContaining('Go slowly') },
  });
  expect(await h.session('hookCount')).toEqual({ hookCount: 3 });
});

test('a pause that reaches its limit becomes a stop, with or without the daemon', async () => {
  await using h = await startGuarded({ config: '[guard]\nhold_seconds = 2' });
  await h.post(h.event('SessionStart'));
  await h.graphql('mutation { pauseSession(sessionId: "s1") { id } }');
  const held = h.decide(h.call('ls'));
  await h.killDaemon();
  expect(reasonIn(await held)).toMatch(/^runtime_stopped.*the pause has become a stop/);
  await h.hookline('up');
  expect(await h.session('control { control { kind cause } }')).toEqual({
    control: { control: { kind: 'STOP', cause: 'PAUSE_EXPIRED' } },
  });
});

test('stop fails for a session that sends no hooks', async () => {
  await using h = await startGuarded();
  const line = {
    type: 'user',
    sessionId: 'quiet',
    uuid: 'u1',
    cwd: h.project,
    timestamp: new Date().toISOString(),
    message: { role: 'user', content: 'hi' },
  };
  h.write('old/quiet.jsonl', `${JSON.stringify(line)}\n`);
  await h.hookline('import', join(h.home, 'old'));
  expect(await h.run(['hookline', 'stop', 'quiet'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('sends no hooks'),
  });
});

test('--kill ends the recorded process only when it serves no other session', async () => {
  await using h = await startGuarded();
  const client = h.spawn(['sleep', '120']);
  const env = { CLAUDE_PID: String(client.pid) };
  for (const session_id of ['s1', 's2']) await h.hook(h.event('SessionStart', { session_id }), { env });
  expect(await h.run(['hookline', 'stop', 's1', '--kill'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('also serves session s2'),
  });
  expect(client.signalCode).toBeNull();
  await h.hook(h.event('SessionEnd', { session_id: 's2' }), { env });
  await h.hookline('stop', 's1', '--kill');
  await client.exited;
  expect(client.signalCode).toBe('SIGTERM');
});

test("rule edits apply at once, a project's add to them, and a broken file leaves the last good ones", async () => {
  await using h = await startGuarded();
  expect(await h.hookline('rules', 'init')).toContain('in force now');
  expect((await h.run(['hookline', 'rules', 'init'])).code).toBe(1);
  expect(reasonIn(await h.post(h.call('cd x && sudo git -C . push origin main -f')))).toStartWith('rule_denied');
  expect(await h.post(h.call('git commit --no-verify -m "never git push --force"'))).toBeUndefined();
  mkdirSync(join(h.project, '.hookline'));
  h.write('shop/.hookline/rules.toml', ruleText('deny', 'command = "make deploy"', 'ours'));
  expect(reasonIn(await h.post(h.call('make deploy', { cwd: '/' })))).toContain('"ours"');

  const trial = JSON.parse(await h.hookline('rules', 'test', '--json'));
  expect(trial.callsChecked).toBe(3);
  expect(trial.matches.map(({ rule }) => rule).sort()).toEqual(['no force push', 'skipping git hooks']);

  h.write('.hookline/rules.toml', '# mine\n[[rule]\n');
  expect(await h.run(['hookline', 'rules', 'check'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('rules.toml, line 2:'),
  });
  expect(reasonIn(await h.post(h.call('git push -f')))).toStartWith('rule_denied');
  expect(await h.post(h.call('ls'))).toBeUndefined();
  await h.killDaemon();
  expect(reasonIn(await h.decide(h.call('git push -f')))).toStartWith('rule_denied');
  expect(await h.hookline('decisions', '--rule', 'skipping git hooks')).toContain('git commit --no-verify');
});

test('a daemon that hangs holds up neither a hook nor a stop', async () => {
  await using h = await startGuarded();
  await h.post(h.event('SessionEnd', { session_id: 'past' }));
  await h.session('id');
  const { pid } = h.info();
  process.kill(pid, 'SIGSTOP');
  const wake = () => h.run(['kill', '-CONT', String(pid)]);
  h.defer(wake);
  expect(await h.decide(h.call('ls'))).toBeUndefined();
  const stopping = h.hookline('stop', '--all');
  await until(async () => reasonIn(await h.decide(h.call('ls')))?.startsWith('runtime_stopped'));
  await wake();
  await stopping;
  expect(reasonIn(await h.post(h.call('ls')))).toStartWith('runtime_stopped');
  expect(await h.session('control { status }', 'past')).toEqual({ control: null });
});

test("when the guard's libraries are gone, only a call that may be stopped is denied", async () => {
  await using h = await startGuarded();
  await h.post(h.call('ls'));
  await h.hookline('stop', 's1');
  await h.killDaemon();
  const copy = scratchFolder();
  cpSync(join(import.meta.dir, '../../src'), copy, { recursive: true });
  const command = [process.execPath, '--no-install', join(copy, 'hook/main.ts'), 'codex', h.paths.root];
  const hook = (fields) => h.run(command, { input: JSON.stringify(h.call('ls', fields)) });
  expect(reasonIn(JSON.parse((await hook()).stdout))).toStartWith('authorization_unavailable');
  expect(await hook({ session_id: 's2' })).toEqual({ code: 0, stdout: '', stderr: '' });
  h.write('shop/.hookline/rules.toml', ruleText('deny', 'command = "ls"'));
  expect((await hook({ session_id: 's2', cwd: join(h.project, 'src') })).stdout).toContain('authorization_unavailable');
});

test('a running daemon takes in a stop that was written to its file', async () => {
  await using h = await startGuarded();
  expect(await h.post(h.call('ls'))).toBeUndefined();
  const control = { kind: 'stop', scope: { kind: 'all' }, cause: 'person', at: Date.now() };
  writeStateFile(h.paths, { controls: [control], spentAtResume: {}, isAhead: true });
  expect(reasonIn(await h.post(h.call('ls')))).toStartWith('runtime_stopped');
});
