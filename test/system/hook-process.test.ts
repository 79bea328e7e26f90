import { expect, test } from 'bun:test';
import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { bunCommand, DAEMON_ENTRY } from '../../src/home/spawn-daemon.ts';
import { MAX_BODY_BYTES } from '../../src/model/limits.ts';
import { filesHolding, openHookline, startHookline } from '../support/daemon.ts';
import { until } from '../support/scratch.ts';

const SILENT = { code: 0, stdout: '', stderr: '' };
const stop = (more) => ({ session_id: 's', hook_event_name: 'Stop', ...more });
const statusOf = async (hookline) => JSON.parse(await hookline.hookline('status'));
const untilRunning = (hookline) => until(async () => (await statusOf(hookline)).running, 50_000);
const hookCount = async (hookline) => (await hookline.graphql('{ stats { totalHooks } }')).stats.totalHooks;

test('a hook stamps its event itself, and stores unknown events and fields whole', async () => {
  await using hookline = await startHookline();
  const payload = '{"session_id":"s","hook_event_name":"Teleport","fuel":{"litres":12345678901234567890}}';
  const before = Date.now();
  expect(await hookline.hook(`${payload}\n`)).toEqual(SILENT);
  const after = Date.now();
  const { hooks } = await hookline.graphql(
    '{ hooks(filter: { eventType: Other }) { eventType eventName payload recordedAt } }',
  );
  expect(hooks).toEqual([{ eventType: 'Other', eventName: 'Teleport', payload, recordedAt: expect.any(String) }]);
  expect(Date.parse(hooks[0].recordedAt)).toBeWithin(before - 2, after + 2);
});

test('twenty hooks at once with no daemon start one, and leave nothing behind', async () => {
  await using hookline = openHookline();
  hookline.write('.hookline/environment.json', JSON.stringify(hookline.env));
  const env = { ANTHROPIC_API_KEY: 'the-agents-own' };
  expect(await Promise.all(Array.from({ length: 20 }, () => hookline.hook(stop(), { env })))).toEqual(
    Array(20).fill(SILENT),
  );
  await untilRunning(hookline);
  expect(await hookCount(hookline)).toBe(20);
  await until(() => hookline.processes().length === 1);
  expect(readdirSync(hookline.paths.queue)).toEqual([]);
  expect(await Bun.file(`/proc/${hookline.info().pid}/environ`).text()).not.toContain('the-agents-own');
});

test('after `down`, hooks queue in silence and start nothing, until a person starts it again', async () => {
  await using hookline = await startHookline();
  await hookline.hookline('down');
  for (let count = 0; count < 10; count++) expect(await hookline.hook(stop())).toEqual(SILENT);
  expect(await statusOf(hookline)).toMatchObject({ running: false, pid: null, backlog: 10 });
  expect(hookline.processes()).toEqual([]);
  await hookline.hookline('up');
  expect(await hookCount(hookline)).toBe(10);
});

test('a listener that accepts and never replies costs the hook nothing but its wait', async () => {
  await using hookline = openHookline();
  hookline.write('.hookline/environment.json', JSON.stringify(hookline.env));
  mkdirSync(hookline.paths.run, { recursive: true });
  using _mute = Bun.listen({ unix: hookline.paths.socket, socket: { data() {} } });
  expect(await hookline.hook({ session_id: 's', hook_event_name: 'PreToolUse', tool_name: 'Read' })).toEqual(SILENT);
  await untilRunning(hookline);
  expect(await hookCount(hookline)).toBe(1);
});

test('an event that both a slow daemon and the queue got is stored once', async () => {
  await using hookline = await startHookline();
  const { pid } = hookline.info();
  process.kill(pid, 'SIGSTOP');
  expect(await hookline.hook(stop())).toEqual(SILENT);
  process.kill(pid, 'SIGCONT');
  await until(async () => (await statusOf(hookline)).backlog === 0);
  expect(await hookCount(hookline)).toBe(1);
});

test('a payload over the limit is cut and marked, and one that is no payload is kept as text', async () => {
  await using hookline = await startHookline();
  const large = JSON.stringify(
    stop({ hook_event_name: 'PostToolUse', tool_name: 'Edit', tool_response: 'a line\n'.repeat(MAX_BODY_BYTES / 7) }),
  );
  const deep = `{"session_id":"s","hook_event_name":"Deep","value":${'['.repeat(1000)}${']'.repeat(1000)}}`;
  for (const text of [large, deep, 'not JSON', '']) expect(await hookline.hook(text)).toEqual(SILENT);
  const { hooks } = await hookline.graphql(
    '{ hooks(sort: { direction: ASC }) { sessionId eventName cutFromBytes payload } }',
  );
  expect(hooks).toMatchObject([
    { sessionId: 's', eventName: 'PostToolUse', cutFromBytes: large.length },
    { sessionId: 's', eventName: 'Deep', cutFromBytes: deep.length },
    { sessionId: 'unknown', eventName: 'Unreadable', cutFromBytes: null },
  ]);
  expect(JSON.parse(hooks[0].payload).tool_response).toEndWith('[cut by Hookline]');
  expect(JSON.parse(hooks[2].payload).text).toBe('not JSON');
});

test('neither a secret nor an ordinary phrase is in any file, and every file is private', async () => {
  await using hookline = await startHookline();
  const secret = `ghp_${'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'}`;
  const phrase = 'marmalade-on-thursdays';
  const cwd = join(hookline.home, phrase);
  const send = async (session_id) => {
    await hookline.hook({ session_id, cwd, hook_event_name: 'UserPromptSubmit', prompt: `${phrase} ${secret}` });
    await hookline.hook({
      session_id,
      cwd,
      hook_event_name: 'PostToolUse',
      tool_name: 'Write',
      tool_use_id: 'c',
      tool_input: { file_path: phrase },
      tool_response: { stdout: `one\n${secret}` },
    });
    await hookline.hook(`{"broken": "${phrase} ${secret}`);
  };
  const leaks = () => [secret, phrase, 'marmalade'].flatMap((text) => filesHolding(hookline.paths.root, text));
  await send('live');
  expect(leaks()).toEqual([]);
  await hookline.hookline('down');
  await send('queued');
  expect(readdirSync(hookline.paths.queue)).toHaveLength(3);
  expect(leaks()).toEqual([]);

  await hookline.hookline('up');
  const answer = JSON.stringify(await hookline.graphql('{ hooks { payload } search(query: "marmalade") { snippet } }'));
  expect(answer).toContain(phrase);
  expect(answer).not.toContain(secret);
  expect(leaks()).toEqual([]);
  const entries = ['.', ...readdirSync(hookline.paths.root, { recursive: true })];
  const modeOf = (entry) => statSync(join(hookline.paths.root, entry), { throwIfNoEntry: false })?.mode ?? 0;
  expect(entries.filter((entry) => modeOf(entry) & 0o077)).toEqual([]);
});

test('an event is stored though its client exits before the hook has read it', async () => {
  await using hookline = await startHookline();
  // More than a pipe holds, so the client's write returns only once the hook is reading.
  hookline.write('event.json', JSON.stringify(stop({ last_assistant_message: 'word '.repeat(60_000) })));
  const client = `mkfifo pipe; "$@" <pipe & exec 3>pipe; cat event.json >&3; client=$$
    (while kill -0 $client 2>/dev/null; do sleep 0.05; done) &`;
  const hook = [process.execPath, join(import.meta.dir, '../../src/hook/main.ts'), 'codex', hookline.paths.root];
  expect(await hookline.run(['sh', '-c', client, 'client', ...hook], { cwd: hookline.home })).toEqual(SILENT);
  expect(await hookCount(hookline)).toBe(1);
});

test("the agent's proxy settings send no event elsewhere", async () => {
  await using hookline = await startHookline();
  let requests = 0;
  using proxy = Bun.serve({ hostname: '127.0.0.1', port: 0, fetch: () => new Response(String(++requests)) });
  const env = { HTTP_PROXY: proxy.url.origin, http_proxy: proxy.url.origin, ALL_PROXY: proxy.url.origin };
  expect(await hookline.hook(stop(), { env })).toEqual(SILENT);
  const { stdout } = await hookline.run(['hookline', 'query', '{ stats { totalHooks } }'], { env });
  expect([JSON.parse(stdout).data.stats.totalHooks, requests]).toEqual([1, 0]);
});

test('a daemon that a hook started just as `down` ran does not stay', async () => {
  await using hookline = openHookline();
  await hookline.hookline('down');
  const daemon = hookline.spawn(bunCommand(DAEMON_ENTRY));
  await until(() => daemon.exitCode !== null, 20_000);
  expect(await statusOf(hookline)).toMatchObject({ running: false, problem: null });
});

test('a command that starts the daemon on its way keeps the settings that `up` was given', async () => {
  await using hookline = openHookline();
  const followed = async () => (await hookline.query('{ userSkills { name } }')).userSkills;
  hookline.write('work/skills/deploy/SKILL.md', '---\nname: deploy\n---\n');
  await hookline.run(['hookline', 'up'], { env: { CLAUDE_CONFIG_DIR: join(hookline.home, 'work') } });
  await hookline.hookline('down');
  expect(await followed()).toEqual([{ name: 'deploy' }]);
  await hookline.hookline('down');
  await hookline.hookline('up');
  expect(await followed()).toEqual([]);
});

test('damaged saved settings cost no event, and are named until `up` writes them again', async () => {
  await using hookline = await startHookline();
  await hookline.hookline('down');
  hookline.write('.hookline/environment.json', '{"HOME": ');
  expect(await hookline.hook(stop())).toEqual(SILENT);
  const { stderr } = await hookline.run(['hookline', 'sessions']);
  await hookline.hookline('up');
  expect(await hookCount(hookline)).toBe(1);
  expect(stderr).toMatch(/environment\.json.*hookline up/);
});
