import { expect, test } from 'bun:test';
import { existsSync } from 'node:fs';
import { startCollector } from '../support/collector.ts';
import { openHookline } from '../support/daemon.ts';
import { startGuarded } from '../support/guarded.ts';
import { until } from '../support/scratch.ts';
import { addUser } from '../support/team.ts';
import { claudeSession, jsonLines } from '../support/transcripts.ts';

async function oneRun(hookline, session_id, post = hookline.post) {
  const event = (name, fields) => hookline.event(name, { session_id, prompt_id: 'run1', ...fields });
  const call = { tool_name: 'Bash', tool_use_id: 'call1', tool_input: { command: 'cat plums' } };
  await post(event('UserPromptSubmit', { prompt: 'Count the plums' }));
  await post(event('PreToolUse', call));
  await post(event('PostToolUseFailure', { ...call, error: 'no plums', duration_ms: 40 }));
  await post(event('Stop', { last_assistant_message: 'There are no plums.' }));
}
const spansOf = (collector, id) =>
  collector.spans.filter(({ attributes }) => attributes['gen_ai.conversation.id'] === id);

test('a run, its call and its response are exported once each, without content, also after an outage and a restart', async () => {
  using collector = startCollector();
  collector.isDown = true;
  await using hookline = await startGuarded({
    config: `[otlp]\nendpoint = "${collector.url}"\nheaders = { x-team = "shop" }`,
  });
  const usage = { input_tokens: 10, cache_read_input_tokens: 200, cache_creation_input_tokens: 30 };
  const [recent, old] = [Date.now() - 60_000, 0].map((start) =>
    claudeSession({ start: new Date(start).toISOString() }),
  );
  for (const { file, prompt, call, reply } of [recent, old]) {
    const id = crypto.randomUUID();
    const lines = [
      prompt('Count the plums', { promptId: 'run1' }),
      call(id, { ...usage, output_tokens: 9 }, 'call1'),
      reply(id, { ...usage, output_tokens: 159 }),
    ];
    hookline.write(file, jsonLines(lines));
  }
  await hookline.hookline('import');
  await oneRun(hookline, recent.id);
  await until(() => collector.requests.length > 0);
  await hookline.hookline('down');
  collector.isDown = false;
  await hookline.hookline('up');
  await until(() => collector.spans.length >= 3);

  await oneRun(hookline, recent.id);
  await oneRun(hookline, 'later');
  await until(() => spansOf(collector, 'later').length === 2);
  expect(spansOf(collector, old.id)).toEqual([]);
  const [chat, tool, run, ...more] = spansOf(collector, recent.id).sort((a, b) => a.name.localeCompare(b.name));
  expect(more).toEqual([]);
  expect(run).toMatchObject({
    name: 'invoke_agent claude-code',
    parentId: undefined,
    attributes: { 'gen_ai.provider.name': 'anthropic' },
  });
  const child = { traceId: run.traceId, parentId: run.spanId };
  expect(tool).toMatchObject({
    ...child,
    name: 'execute_tool Bash',
    durationMs: 40,
    isError: true,
    attributes: { 'error.type': 'failed' },
  });
  expect(chat).toMatchObject({
    ...child,
    name: 'chat claude-opus-4-5',
    attributes: {
      'gen_ai.usage.input_tokens': 240,
      'gen_ai.usage.output_tokens': 159,
      'gen_ai.usage.cache_read.input_tokens': 200,
    },
  });
  expect(collector.requests.at(-1)).toMatchObject({ path: '/v1/traces', headers: { 'x-team': 'shop' } });
  expect(collector.requests.filter(({ body }) => body.includes('plums'))).toEqual([]);
}, 120_000);

test("nothing is exported until it is set, and content when it is asked for, but never another user's", async () => {
  using collector = startCollector();
  await using hookline = await startGuarded({ env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url } });
  await oneRun(hookline, 'before');
  await hookline.session('id', 'before');
  hookline.write('.hookline/config.toml', `[otlp]\nendpoint = "${collector.url}/v1/traces"\ncontent = true`);
  await oneRun(hookline, 'mine');
  await oneRun(hookline, 'hers', (await addUser(hookline, 'ada')).post);
  await until(() => collector.spans.length >= 4);

  expect(spansOf(collector, 'before')).toEqual([]);
  const attributesOf = (id) => Object.assign({}, ...spansOf(collector, id).map(({ attributes }) => attributes));
  const mine = attributesOf('mine');
  expect(mine).toMatchObject({
    'gen_ai.tool.call.arguments': '{"command":"cat plums"}',
    'gen_ai.tool.call.result': 'no plums',
  });
  expect(JSON.parse(mine['gen_ai.input.messages'])).toEqual([
    { role: 'user', parts: [{ type: 'text', content: 'Count the plums' }] },
  ]);
  expect(attributesOf('hers')['user.name']).toBe('ada');
  expect(JSON.stringify(attributesOf('hers'))).not.toContain('plums');
});

test('a span that the collector refuses is dropped, and holds up no other', async () => {
  using collector = startCollector();
  collector.refuses = (body) => body.includes('unwanted');
  await using hookline = await startGuarded({ config: `[otlp]\nendpoint = "${collector.url}"` });
  await Promise.all(['unwanted', 'wanted'].map((id) => oneRun(hookline, id)));
  await until(() => spansOf(collector, 'wanted').length === 2, 15_000);
  await until(() => existsSync(hookline.paths.log));
  await until(() => /refused \d span/.test(hookline.read('.hookline/hookline.log')));
});

test("a call that names no run is in its run's trace, and headers meant for another collector stay out", async () => {
  using collector = startCollector();
  await using hookline = openHookline();
  hookline.write('.hookline/config.toml', `[otlp]\nendpoint = "${collector.url}"`);
  hookline.spawn(['hookline', 'serve'], { env: { OTEL_EXPORTER_OTLP_HEADERS: 'x-vendor-key=plum' } });
  await until(() => existsSync(hookline.paths.daemonInfo));
  for (const [hook_event_name, fields] of [
    ['UserPromptSubmit', { prompt: 'Delegate' }],
    ['PostToolUse', { agent_id: 'child', turn_id: 'its own', tool_name: 'Bash', tool_use_id: 'c' }],
    ['Stop', {}],
  ])
    await hookline.post({ session_id: 's', turn_id: 't', hook_event_name, ...fields }, { client: 'codex' });
  await until(() => collector.spans.length === 2);
  const [call, run] = collector.spans.toSorted((a, b) => a.name.localeCompare(b.name));
  expect({
    traceId: call.traceId,
    parentId: call.parentId,
    key: collector.requests[0].headers['x-vendor-key'],
  }).toEqual({ traceId: run.traceId, parentId: run.spanId, key: undefined });
});

test("/metrics has the daemon's counts, for admins alone", async () => {
  await using hookline = await startGuarded();
  await oneRun(hookline, 's1');
  await hookline.session('id');
  const scrape = (headers) => hookline.request('/metrics', { headers });
  expect(await (await scrape()).text()).toMatch(
    /hookline_items_stored_total\{kind="hook"\} 4\n[\s\S]*hookline_store_up 1\n/,
  );
  await hookline.post(hookline.call('ls'));
  expect(await (await scrape()).text()).toContain(
    'hookline_request_duration_seconds_count{route="/hook",status="204"} 1\n',
  );
  expect((await scrape({ authorization: '' })).status).toBe(401);
  expect((await scrape((await addUser(hookline, 'ada')).headers)).status).toBe(403);
  expect((await scrape((await addUser(hookline, 'grace', 'ADMIN')).headers)).status).toBe(200);
});

test.each([
  ['[server]\nlisten = "0.0.0.0"', 'set public_url too'],
  ['[server]\npublic_url = "http://hookline.example.com"', 'must be an https:// URL'],
  ['[otlp]\nendpoint = "http://collector.example.com"\ncontent = true', 'only over https://'],
])('the daemon does not start with %j', async (config, cause) => {
  await using hookline = openHookline();
  hookline.write('.hookline/config.toml', config);
  await expect(hookline.hookline('up')).rejects.toThrow(cause);
});
