import { expect, test } from 'bun:test';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { alterFile, complaintsOf, prompt, promptsIn } from '../../support/care.ts';
import { openHookline, startHookline } from '../../support/daemon.ts';
import { reasonIn } from '../../support/guarded.ts';
import { newToken } from '../../support/mcp.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { startLaptop } from '../../support/team.ts';

const EMBEDDED = { env: { HOOKLINE_DATABASE_URL: undefined } };
const failure = (text) => ({ code: 1, stderr: expect.stringContaining(text) });

test('a backup taken while recording goes on is of one moment, and restores in a new home with its key', async () => {
  await using source = await startHookline(EMBEDDED);
  await using target = openHookline(EMBEDDED);
  const file = join(scratchFolder(), 'backup.db');
  const numbered = (number) => `plum ${String(number).padStart(3, '0')}`;
  let sent = 0;
  const send = async () => source.post(prompt(`s${sent % 3}`, numbered(sent++)));
  while (sent < 10) await send();
  const backingUp = source.hookline('backup', file);
  while (Bun.peek.status(backingUp) === 'pending' && sent < 900) await send();
  expect(await backingUp).toContain(`keep a copy of ${source.paths.key}`);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file).includes('plum')).toBe(false);
  expect(await source.run(['hookline', 'backup', file])).toMatchObject(failure('--yes'));
  expect(await source.run(['hookline', 'backup', source.paths.store, '--yes'])).toMatchObject(failure('outside'));

  expect(await target.run(['hookline', 'restore', file])).toMatchObject(failure('--key'));
  // As an editor on another system would save it.
  target.write('old.key', `\ufeff${readFileSync(source.paths.key, 'utf8').trim()}\r\n\r\n`);
  await target.hookline('restore', file, '--key', join(target.home, 'old.key'));
  const prompts = await promptsIn(target);
  expect(prompts.length).toBeGreaterThanOrEqual(10);
  expect(prompts).toEqual(prompts.map((_, number) => numbered(number)));
  const { stats, search } = await target.graphql('{ stats { totalHooks } search(query: "plum 007") { sessionId } }');
  expect([stats.totalHooks, search]).toEqual([prompts.length, [{ sessionId: 's1' }]]);
});

test('restore checks first, asks, keeps the old store, and undoes no stop, revocation or rotation', async () => {
  await using hookline = await startLaptop();
  const folder = scratchFolder();
  const [file, spoilt] = ['backup.db', 'spoilt.db'].map((name) => join(folder, name));
  const restore = (...args) => hookline.run(['hookline', 'restore', ...args]);
  await hookline.post(prompt('s1', 'early'));
  const token = await newToken(hookline, 'codex');
  await hookline.hookline('backup', file);
  await hookline.post(prompt('s2', 'late'));
  await hookline.graphql('mutation { revokeToken(id: 1) { id } stopSession(sessionId: "s1") { id } }');
  await hookline.hookline('key', 'rotate');

  const bytes = readFileSync(file);
  for (const content of ['', 'no database', bytes.subarray(0, bytes.length / 2)]) {
    writeFileSync(spoilt, content);
    expect(await restore(spoilt, '--yes')).toMatchObject(failure('cannot be read as a backup'));
  }
  for (const [change, message] of [
    ['update blocks set sealed = zeroblob(50)', 'Block'],
    ["insert into migrations values ('999-later')", 'newer Hookline'],
  ]) {
    cpSync(file, spoilt);
    alterFile(spoilt, change);
    expect(await restore(spoilt, '--yes')).toMatchObject(failure(message));
  }
  expect(await restore(file)).toMatchObject(failure('which has 2 sessions'));
  expect(await promptsIn(hookline)).toEqual(['early', 'late']);

  const kept = /kept as (.*)\./.exec(await hookline.hookline('restore', file, '--yes'))[1];
  expect(await promptsIn(hookline)).toEqual(['early']);
  expect(readFileSync(file).equals(bytes)).toBe(true);
  expect(reasonIn(await hookline.post(hookline.call('ls')))).toStartWith('runtime_stopped');
  await expect(hookline.post(prompt('s3', 'x'), { headers: { authorization: `Bearer ${token}` } })).rejects.toThrow(
    '401',
  );
  expect(await complaintsOf(hookline)).toContain(kept);
  await hookline.hookline('restore', kept, '--yes');
  expect(await promptsIn(hookline)).toEqual(['early', 'late']);
  expect(readdirSync(hookline.paths.data).filter((name) => name.includes('.tmp'))).toEqual([]);
});

test('a store that is no database any more is named by doctor, and restore replaces it', async () => {
  await using hookline = await startHookline(EMBEDDED);
  const file = join(scratchFolder(), 'backup.db');
  await hookline.post(prompt('s', 'saved'));
  await hookline.hookline('backup', file);
  await hookline.hookline('down');
  writeFileSync(hookline.paths.store, 'x'.repeat(9000));
  await hookline.hook(prompt('s', 'queued'));
  expect(await complaintsOf(hookline)).toMatch(/store\.db is damaged.*hookline restore/);
  expect(await hookline.run(['hookline', 'restore', file])).toMatchObject(failure('cannot be opened'));
  await hookline.hookline('restore', file, '--yes');
  expect(await promptsIn(hookline)).toEqual(['queued', 'saved']);
});

test("on PostgreSQL both are left to the database's own tools", async () => {
  await using hookline = openHookline({ env: { HOOKLINE_DATABASE_URL: 'postgres:///unused' } });
  for (const command of ['backup', 'restore'])
    expect(await hookline.run(['hookline', command, 'backup.db'])).toMatchObject(failure('pg_dump'));
  expect(existsSync(hookline.paths.daemonInfo)).toBe(false);
});
