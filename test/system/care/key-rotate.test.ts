import { expect, test } from 'bun:test';
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { keyText, readKeyFile } from '../../../src/privacy/master-key.ts';
import { admitKey } from '../../../src/store/data-key.ts';
import { everyTable, prompt, promptsIn, SILENT, withStore } from '../../support/care.ts';
import { filesHolding, openHookline, startHookline } from '../../support/daemon.ts';
import { reasonIn, startGuarded } from '../../support/guarded.ts';
import { newToken } from '../../support/mcp.ts';
import { freePort } from '../../support/postgres.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { PAGE_KEY, signedInBy } from '../../support/sign-in.ts';

const opensWith = (hookline, key) =>
  withStore({ ...hookline, env: { ...hookline.env, HOOKLINE_KEY: key.toString('base64') } }, () => true).catch(
    () => false,
  );

test("rotation ends the old key, the owner's token and its cookies, and loses no event or stop", async () => {
  await using hookline = await startGuarded({ env: { HOOKLINE_PORT: String(freePort()) } });
  const { paths } = hookline;
  await hookline.post(prompt('s1', 'stored', { cwd: hookline.project }));
  await hookline.graphql('mutation { stop(scope: { sessionId: "s1" }) { reachable } }');
  const [old, { token }, agentToken] = [readKeyFile(paths.key), hookline.info(), await newToken(hookline, 'codex')];
  const wrapped = (await everyTable(hookline)).settings.find(({ name }) => name === 'data key').value;
  const signIn = { method: 'POST', body: JSON.stringify({ token }), headers: PAGE_KEY };
  const browser = signedInBy(await hookline.request('/sign-in', signIn));
  const statusWith = async (headers) => (await fetch(`${hookline.info().url}/status`, { headers })).status;
  expect(await statusWith(browser)).toBe(200);

  // A hook that read the old key and was slow to write.
  const late = scratchFolder();
  await hookline.hookline('down');
  await hookline.hook(prompt('s2', 'late'));
  cpSync(paths.queue, late, { recursive: true });
  for (const file of new Bun.Glob('*').scanSync({ cwd: paths.queue, absolute: true })) rmSync(file);
  await hookline.hookline('up');

  const rotating = hookline.hookline('key', 'rotate');
  const during = [];
  while (Bun.peek.status(rotating) === 'pending' && during.length < 200) {
    during.push(`during ${during.length}`);
    expect(await hookline.hook(prompt('s2', during.at(-1)))).toEqual(SILENT);
  }
  await rotating;
  await hookline.hookline('down');
  cpSync(late, paths.queue, { recursive: true });
  expect(await promptsIn(hookline)).toEqual([...during, 'late', 'stored'].sort());
  expect(existsSync(paths.damaged)).toBe(false);

  expect([await opensWith(hookline, old), await opensWith(hookline, readKeyFile(paths.key))]).toEqual([false, true]);
  expect(filesHolding(paths.root, Buffer.from(wrapped))).toEqual([]);
  expect([await statusWith(browser), await statusWith({ authorization: `Bearer ${token}` })]).toEqual([401, 401]);
  await hookline.post(prompt('s3', 'agent'), { headers: { authorization: `Bearer ${agentToken}` } });
  expect(reasonIn(await hookline.decide(hookline.call('ls')))).toStartWith('runtime_stopped');
});

test('a rotation that is killed halfway leaves a store that opens, with either key in the file', async () => {
  await using hookline = await startHookline();
  const { key } = hookline.paths;
  await hookline.post(prompt('s', 'a'));
  await hookline.hookline('down');
  const [old, next] = [readKeyFile(key), randomBytes(32)];
  await withStore(hookline, (store) => admitKey(store, next, [old]));
  expect(await promptsIn(hookline)).toEqual(['a']);
  await hookline.hookline('down');
  await hookline.hook(prompt('s', 'b'));
  writeFileSync(key, keyText(next));
  await hookline.hook(prompt('s', 'c'));
  expect(await promptsIn(hookline)).toEqual(['a', 'b', 'c']);
  expect(await opensWith(hookline, old)).toBe(false);
});

test('with HOOKLINE_KEY it prints the new key, and the old one works until the new one is used', async () => {
  const old = randomBytes(32);
  await using hookline = openHookline({ env: { HOOKLINE_KEY: old.toString('base64') } });
  await hookline.hookline('up');
  await hookline.post(prompt('s', 'a'));
  const printed = await hookline.hookline('key', 'rotate');
  expect(printed).toMatch(/^[\w+/]{43}=\n$/);
  expect([existsSync(hookline.paths.key), await opensWith(hookline, old)]).toEqual([false, true]);
  await hookline.hookline('down');
  hookline.env.HOOKLINE_KEY = printed.trim();
  expect(await promptsIn(hookline)).toEqual(['a']);
  expect(await opensWith(hookline, old)).toBe(false);

  // As `install` leaves it, for the hooks.
  writeFileSync(hookline.paths.key, printed);
  expect(await hookline.hookline('key', 'rotate')).toBe(readFileSync(hookline.paths.key, 'utf8'));
  expect(readFileSync(hookline.paths.key, 'utf8')).not.toBe(printed);
  expect(await promptsIn(hookline)).toEqual(['a']);
});
