// Adds a store of today's format to test/fixtures/stores/, which every later version must open. Run it for a release:
//   npm run fixture:store
// It is written as a test, because the test runner is what gives it a throwaway home.
import { expect, test } from 'bun:test';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../package.json';
import { allAnswers, everyTable, prompt, recordCaptures } from './care.ts';
import { startWithEveryFeature, useEveryTable } from './every-table.ts';

/** Only PostgreSQL uses the first, and the second has rows only for a moment. */
const EMPTY_TABLES = ['commits', 'unwiped'];

test(`make the store of version ${version}`, async () => {
  await using hookline = await startWithEveryFeature({ env: { HOOKLINE_DATABASE_URL: undefined } });
  await hookline.post(prompt('forgotten', 'Gone', { cwd: '/work/forgotten' }));
  await hookline.hookline('forget', '--project', '/work/forgotten', '--yes');
  await recordCaptures(hookline);
  await hookline.hookline('key', 'rotate');
  await hookline.hookline('up');
  await useEveryTable(hookline, 'every-table', 'quince');
  await hookline.graphql('mutation { stopSession(sessionId: "every-table") { id } }');
  // A live session's blocks are in another form than those at rest.
  await hookline.post(prompt('live', 'Not repacked yet'));
  // How an open session's last run and calls are shown depends on how long it has been silent.
  for (const { id, client } of (await hookline.graphql('{ sessions(live: true) { id client } }')).sessions) {
    await hookline.post({ session_id: id, hook_event_name: 'SessionEnd' }, { client });
  }
  const answers = await allAnswers(hookline);
  await hookline.hookline('down');
  await hookline.hook(prompt('queued', 'Still in the queue'));

  const tables = Object.entries(await everyTable(hookline));
  expect(tables.flatMap(([name, rows]) => (rows.length > 0 ? [] : name)).sort()).toEqual(EMPTY_TABLES);
  const { paths, agentToken } = hookline;
  const folder = join(import.meta.dir, '../fixtures/stores', version);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const pack = (name, bytes) => writeFileSync(join(folder, name), Bun.zstdCompressSync(bytes, { level: 19 }));
  expect(Bun.file(`${paths.store}-wal`).size).toBe(0);
  pack('store.db.zst', readFileSync(paths.store));
  const rowCounts = Object.fromEntries(tables.map(([name, rows]) => [name, rows.length]));
  pack('expected.json.zst', JSON.stringify({ rowCounts, agentToken, answers }));
  cpSync(paths.key, join(folder, 'sample.key'));
  cpSync(paths.queue, join(folder, 'queue'), { recursive: true });
}, 300_000);
