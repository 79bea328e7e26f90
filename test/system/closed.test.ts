import { afterAll, beforeAll, expect, test } from 'bun:test';
import { MAX_BODY_BYTES } from '../../src/model/limits.ts';
import { startHookline } from '../support/daemon.ts';

const EVENT = '{"session_id":"s","hook_event_name":"Stop"}';
const JSON_TYPE = { 'content-type': 'application/json' };
let hookline;
beforeAll(async () => {
  hookline = await startHookline();
});
afterAll(() => hookline[Symbol.asyncDispose]());

async function refusal(path, init) {
  const response = await hookline.request(path, { method: 'POST', ...init });
  return `${response.status} ${(await response.json()).errors[0].message}`;
}
const refusalOf = (query) => refusal('/graphql', { headers: JSON_TYPE, body: JSON.stringify({ query }) });

test('it listens on loopback, and only /health answers without a credential', async () => {
  const { url } = hookline.info();
  expect(url).toStartWith('http://127.0.0.1:');
  expect((await fetch(`${url}/health`)).status).toBe(200);
  for (const route of [
    'POST /hook',
    'POST /graphql',
    'GET /graphql',
    'GET /status',
    'GET /metrics',
    'POST /mcp',
    'GET /playground',
  ]) {
    const [method, path] = route.split(' ');
    for (const headers of [{}, { authorization: 'Bearer wrong' }]) {
      expect([route, (await fetch(url + path, { method, headers })).status]).toEqual([route, 401]);
    }
  }
  const overSocket = await fetch('http://hookline/graphql', { unix: hookline.paths.socket, method: 'POST' });
  expect(overSocket.status).toBe(401);
  expect((await hookline.hookline('token')).trim()).toBe(hookline.info().token);
});

test('a foreign Origin or Host is refused, even with the token', async () => {
  for (const origin of ['https://example.com', 'null', 'http://127.0.0.1:1']) {
    expect(await refusal('/hook', { body: EVENT, headers: { origin } })).toMatch(/^403 .*Origin/);
  }
  expect(await refusal('/hook', { body: EVENT, headers: { host: 'example.com' } })).toMatch(/^403 .*Host/);
});

test.each(
  [
    ['', /^400 .*empty/],
    ['{"session_id":', /^400 .*not valid JSON/],
    ['[]', /^400 .*JSON object/],
    ['{"hook_event_name":"Stop"}', /^400 .*session_id/],
    ['{"session_id":"s"}', /^400 .*hook_event_name/],
    [`{"a":${'['.repeat(100_000)}`, /^400 .*nested/],
    [' '.repeat(MAX_BODY_BYTES + 1), /^413 .*32 MB/],
  ].map(([body, answer]) => [answer, body]),
)('a bad payload gets %p', async (answer, body) => {
  expect(await refusal('/hook', { body })).toMatch(answer);
});

test('a bad client or time is named, and a body of unstated length has the same limit', async () => {
  expect(await refusal('/hook?client=other', { body: EVENT })).toMatch(/^400 .*claude-code or codex/);
  expect(await refusal('/hook', { body: EVENT, headers: { 'x-hookline-time': 'soon' } })).toMatch(
    /^400 .*x-hookline-time/,
  );
  const body = ReadableStream.from(Array(33).fill(new Uint8Array(1024 * 1024)));
  expect(await refusal('/hook', { body })).toMatch(/^413 /);
});

test('a query that is too deep, too wide or badly sent gets a 4xx that says why', async () => {
  expect(await refusalOf(`{ hooks { ${'session { hooks { '.repeat(7)} id ${'} } '.repeat(7)} } }`)).toMatch(
    /^400 .*depth/,
  );
  const doubling = Array.from(
    { length: 30 },
    (_, level) => `fragment f${level} on Query { ...f${level + 1} ...f${level + 1} }`,
  );
  expect(await refusalOf(`{ ...f0 } ${doubling.join(' ')} fragment f30 on Query { __typename }`)).toMatch(
    /^400 .*(fields|fragment)/,
  );
  expect(await refusalOf(`{ ${'__typename '.repeat(6000)} }`)).toMatch(/^400 .*tokens/);
  expect(await refusalOf(`{ ${'stats { totalHooks } '.repeat(1200)} }`)).toMatch(/^400 .*repeats/);
  expect(await refusalOf(`{ ${`stats { ${'totalHooks '.repeat(40)} } `.repeat(40)} }`)).toMatch(/^400 .*repeats/);
  expect(await refusalOf('{ sessionCount(since: "2026-02-31") }')).toMatch(/^400 .*ISO 8601/);
  expect(await refusalOf('{ hooks(limit: 1001) { id } }')).toMatch(/^400 .*1000/);
  expect(await refusalOf('{ hooks(offset: -1) { id } }')).toMatch(/^400 .*negative/);
  expect(await refusalOf('{ hooksPaged(after: "base64cursor") { totalCount } }')).toMatch(/^400 .*cursor/);
  expect(await refusalOf('{ nothing }')).toMatch(/^400 .*nothing/);
  expect(await refusalOf('{ hooks(filter: { recordedAt: { from: "soon" } }) { id } }')).toMatch(/^400 .*ISO 8601/);
  expect(await refusal('/graphql', { body: new URLSearchParams({ query: '{ __typename }' }) })).toMatch(/^400 .*JSON/);
  expect(await refusal('/graphql', { headers: JSON_TYPE, body: '{"query":' })).toMatch(/^400 .*not valid JSON/);
});

test('none of that was stored, and a retried event is stored once', async () => {
  for (let attempt = 0; attempt < 3; attempt++)
    await hookline.post(EVENT, { id: 'my-id', at: '2027-01-02T03:04:05.006Z' });
  expect(await hookline.graphql('{ hooks { id recordedAt } }')).toEqual({
    hooks: [{ id: 'my-id', recordedAt: '2027-01-02T03:04:05.006Z' }],
  });
});

test('pages within pages are refused before they exhaust the memory', async () => {
  await Promise.all(Array.from({ length: 100 }, () => hookline.post(EVENT)));
  expect(await refusalOf('{ hooks { session { hooks { session { hooks { id } } } } } }')).toMatch(/^413 .*rows/);
});

test('an answer that needs too much text is refused, and smaller pages give it', async () => {
  const large = { session_id: 'large', hook_event_name: 'Large', text: ' '.repeat(28 * 2 ** 20) };
  for (let count = 0; count < 5; count++) await hookline.post(large);
  const query = (limit) => `{ hooks(filter: { sessionId: "large" }, limit: ${limit}) { cwd } }`;
  expect(await refusalOf(query(5))).toMatch(/^413 .*128 MB/);
  expect((await hookline.graphql(query(2))).hooks).toHaveLength(2);
});

test('a second daemon for the home is refused, and a taken port stops no recording', async () => {
  expect(await hookline.run(['hookline', 'serve'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already'),
  });
  await using second = await startHookline({ env: { HOOKLINE_PORT: new URL(hookline.info().url).port } });
  expect(JSON.parse(await second.hookline('status'))).toMatchObject({
    running: true,
    url: null,
    webProblem: expect.stringContaining('taken'),
  });
  await second.hook(EVENT);
  expect(await second.query('{ stats { totalHooks } }')).toEqual({ stats: { totalHooks: 1 } });
});
