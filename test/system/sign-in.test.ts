import { afterAll, beforeAll, expect, test } from 'bun:test';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startHookline } from '../support/daemon.ts';
import { until } from '../support/scratch.ts';

let hookline;
beforeAll(async () => {
  hookline = await startHookline();
});
afterAll(() => hookline[Symbol.asyncDispose]());

const get = (path, headers) => fetch(hookline.info().url + path, { headers });
const post = (path, body, headers) =>
  fetch(hookline.info().url + path, {
    method: 'POST',
    body: JSON.stringify(body),
    headers: { 'content-type': 'application/json', ...headers },
  });
const secretIn = (text) => /#sign-in=(\S+)/.exec(text)[1];
const cookieOf = (response) => ({ cookie: response.headers.get('set-cookie').split(';')[0] });
const signIn = async () => cookieOf(await post('/sign-in', { token: hookline.info().token }));
const statusWith = async (headers) => (await post('/graphql', { query: '{ sessionCount }' }, headers)).status;

test('the link that `up` prints signs in one browser, however many try at once', async () => {
  const link = secretIn(await hookline.hookline('up'));
  const answers = await Promise.all([1, 2, 3].map(() => post('/sign-in', { link })));
  expect(answers.map(({ status }) => status).sort()).toEqual([204, 401, 401]);

  const accepted = answers.find(({ ok }) => ok);
  expect(accepted.headers.get('set-cookie')).toMatch(/HttpOnly.*SameSite=Strict/);
  expect(await statusWith(cookieOf(accepted))).toBe(200);
  expect(await answers.find(({ ok }) => !ok).text()).toContain('hookline open');
});

test('`open` hands the browser a link of its own, and the printed one stays good', async () => {
  hookline.write('browser', '#!/bin/sh\necho "$1" > opened.part && mv opened.part opened\n', { mode: 0o755 });
  const { stdout } = await hookline.run(['hookline', 'open'], { env: { BROWSER: join(hookline.home, 'browser') } });
  await until(() => hookline.has('opened'));
  for (const text of [hookline.read('shop/opened'), stdout])
    expect((await post('/sign-in', { link: secretIn(text) })).status).toBe(204);
});

test('a link is no cookie, and a cookie is no link, no token and no source of links', async () => {
  const { cookie } = await signIn();
  const [name, secret] = cookie.split('=');
  const link = secretIn(await hookline.hookline('open', '--no-browser'));
  expect(await statusWith({ cookie: `${name}=${link}` })).toBe(401);
  expect((await post('/sign-in', { link: secret })).status).toBe(401);
  expect(await statusWith({ authorization: `Bearer ${secret}` })).toBe(401);
  expect((await post('/sign-in/link', {}, { cookie })).status).toBe(403);
  expect((await post('/sign-in/link', {})).status).toBe(401);
});

test('a cookie does not count when another page sent the request', async () => {
  const cookie = await signIn();
  expect(await statusWith({ ...cookie, 'sec-fetch-site': 'same-origin' })).toBe(200);
  expect(await statusWith({ ...cookie, 'sec-fetch-site': 'same-site' })).toBe(401);
  expect(await statusWith({ ...cookie, origin: 'http://127.0.0.1:1' })).toBe(403);
});

test('signing out ends the cookie on the server', async () => {
  const cookie = await signIn();
  expect((await post('/sign-out', {}, cookie)).status).toBe(204);
  expect(await statusWith(cookie)).toBe(401);
});

test('a cookie ends with its token', async () => {
  const token = (await hookline.hookline('user', 'add', 'tablet')).trim();
  const cookie = cookieOf(await post('/sign-in', { token }));
  expect(await statusWith(cookie)).toBe(200);
  await hookline.hookline('user', 'remove', 'tablet');
  expect(await statusWith(cookie)).toBe(401);
});

test("a wrong token, an agent's token and a bad body are refused with their cause", async () => {
  const token = (await hookline.hookline('token', 'create', '--client', 'codex')).trim();
  for (const [body, status, cause] of [
    [{ token: 'hookline_wrong' }, 401, 'not valid'],
    [{ token }, 403, "agent's token"],
    [{ token: 5 }, 400, 'Send a `token`'],
    [{ token: 'x'.repeat(5000) }, 413, '4096 bytes'],
  ]) {
    const response = await post('/sign-in', body);
    expect([response.status, response.headers.get('set-cookie')]).toEqual([status, null]);
    expect(await response.text()).toContain(cause);
  }
});

test('the store holds neither a cookie nor the token behind it', async () => {
  const secret = (await signIn()).cookie.split('=')[1];
  const files = readdirSync(hookline.paths.data, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const stored = Buffer.concat(files.map((file) => readFileSync(join(file.parentPath, file.name))));
  expect([stored.includes(secret), stored.includes(hookline.info().token)]).toEqual([false, false]);
});

test('the page and its files need no credential and come under a strict policy; the playground needs one', async () => {
  const page = await get('/sessions/some-id/timeline');
  expect(page.headers.get('content-security-policy')).toStartWith(
    "default-src 'none'; script-src 'self'; style-src 'self';",
  );
  const files = [...(await page.text()).matchAll(/(?:src|href)="([^"]+)"/g)].map((match) => match[1]);
  expect(files.length).toBeGreaterThan(2);
  for (const file of files) expect([file.startsWith('/assets/'), (await get(file)).status]).toEqual([true, 200]);

  expect((await get('/assets/missing.js')).status).toBe(404);
  expect((await get('/assets/..%2F..%2Fdaemon.json')).status).toBe(401);
  expect((await get('/playground')).status).toBe(401);
  expect((await get('/playground', await signIn())).status).toBe(200);
});
