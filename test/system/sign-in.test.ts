import { afterAll, beforeAll, expect, test } from 'bun:test';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { filesHolding, startHookline } from '../support/daemon.ts';
import { until } from '../support/scratch.ts';
import { PAGE_KEY, signedInBy } from '../support/sign-in.ts';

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
    headers: { 'content-type': 'application/json', ...PAGE_KEY, ...headers },
  });
const secretIn = (text) => /#sign-in=([\w-]+)/.exec(text)[1];
const signIn = async () => signedInBy(await post('/sign-in', { token: hookline.info().token }));
const statusWith = async (headers) => (await post('/graphql', { query: '{ sessionCount }' }, headers)).status;

test('the link that `up` prints signs in one browser, however many try at once', async () => {
  const link = secretIn(await hookline.hookline('up'));
  const answers = await Promise.all([1, 2, 3].map(() => post('/sign-in', { link })));
  expect(answers.map(({ status }) => status).sort()).toEqual([204, 401, 401]);

  const accepted = answers.find(({ ok }) => ok);
  expect(accepted.headers.get('set-cookie')).toMatch(/HttpOnly.*SameSite=Strict/);
  expect(await statusWith(signedInBy(accepted))).toBe(200);
  expect(await answers.find(({ ok }) => !ok).text()).toContain('hookline open');
});

/** Runs `hookline open` with a program that notes its arguments, and returns them and the file that they name. */
async function openWith(env) {
  const noted = crypto.randomUUID();
  const program = `#!/bin/sh\necho "$@" > ${noted}.part && mv ${noted}.part ${noted}\n`;
  for (const name of ['firefox', 'xdg-open']) hookline.write(`programs/${name}`, program, { mode: 0o755 });
  hookline.write('programs/xdg-mime', '#!/bin/sh\necho firefox_firefox.desktop\n', { mode: 0o755 });
  const PATH = `${join(hookline.home, 'programs')}:${hookline.env.PATH}`;
  const { stdout } = await hookline.run(['hookline', 'open'], { env: { PATH, ...env } });
  await until(() => hookline.has(noted));
  const argv = hookline.read(`shop/${noted}`).trim();
  return { stdout, argv, file: Bun.fileURLToPath(argv) };
}

test("`open` gives the browser a link of its own in the owner's file and not in its arguments, and the printed one stays good", async () => {
  const { stdout, argv, file } = await openWith({ BROWSER: 'firefox' });
  const page = readFileSync(file, 'utf8');
  expect([argv.includes(secretIn(page)), statSync(file).mode & 0o777]).toEqual([false, 0o600]);
  for (const text of [page, stdout]) expect((await post('/sign-in', { link: secretIn(text) })).status).toBe(204);
});

test("for a browser that is a snap, the file lies in the snap's own folder", async () => {
  const name = 'snap/firefox/common/hookline-sign-in.html';
  hookline.write(name, 'An earlier one', { mode: 0o644 });
  for (const env of [{}, { BROWSER: 'firefox' }]) {
    const { file } = await openWith(env);
    expect([file, statSync(file).mode & 0o777]).toEqual([join(hookline.home, name), 0o600]);
  }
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

test("a cookie works only with its page's key, and from its own origin", async () => {
  const { cookie } = await signIn();
  const otherKey = { 'x-hookline-page-key': crypto.randomUUID() };
  for (const headers of [{ cookie }, { cookie, ...otherKey }, PAGE_KEY]) {
    expect((await get('/status', headers)).status).toBe(401);
    expect((await fetch(`${hookline.info().url}/sign-out`, { method: 'POST', headers })).status).toBe(401);
  }
  expect(await statusWith({ cookie, origin: 'http://127.0.0.1:1' })).toBe(403);
  expect(await statusWith({ cookie })).toBe(200);
});

test('no cookie is issued without a page key, and the link is not spent', async () => {
  const link = secretIn(await hookline.hookline('open', '--no-browser'));
  for (const key of ['', 'short'])
    expect((await post('/sign-in', { link }, { 'x-hookline-page-key': key })).status).toBe(400);
  expect((await post('/sign-in', { link })).status).toBe(204);
});

test('signing out ends the cookie on the server', async () => {
  const cookie = await signIn();
  expect((await post('/sign-out', {}, cookie)).status).toBe(204);
  expect(await statusWith(cookie)).toBe(401);
});

test('a cookie ends with its token', async () => {
  const token = (await hookline.hookline('user', 'add', 'tablet')).trim();
  const cookie = signedInBy(await post('/sign-in', { token }));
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
  for (const text of [secret, hookline.info().token]) expect(filesHolding(hookline.paths.data, text)).toEqual([]);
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
  expect((await get('/playground', { cookie: (await signIn()).cookie })).status).toBe(200);
});
