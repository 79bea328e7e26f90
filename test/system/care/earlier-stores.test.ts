// Each folder in fixtures/stores was written by that version. Never change one to make this pass: write a migration.
import { expect, test } from 'bun:test';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createHomeFolders } from '../../../src/home/home.ts';
import { eraseConnection, readSaved } from '../../../src/team/laptop/connection.ts';
import { allAnswers, complaintsOf, everyTable, prompt, withStore } from '../../support/care.ts';
import { openHookline } from '../../support/daemon.ts';
import { reasonIn } from '../../support/guarded.ts';

const STORES = join(import.meta.dir, '../../fixtures/stores');

test.each(readdirSync(STORES))('the store of version %s opens whole', async (version) => {
  await using hookline = openHookline({ env: { HOOKLINE_DATABASE_URL: undefined } });
  const { paths } = hookline;
  const unpack = (name) => Bun.zstdDecompressSync(readFileSync(join(STORES, version, name)));
  const { rowCounts, agentToken, answers } = JSON.parse(unpack('expected.json.zst'));
  createHomeFolders(paths);
  writeFileSync(paths.store, unpack('store.db.zst'));
  cpSync(join(STORES, version, 'sample.key'), paths.key);

  const tables = await everyTable(hookline);
  expect(Object.keys(rowCounts).filter((name) => !(tables[name]?.length >= rowCounts[name]))).toEqual([]);
  // Its team's server was on a port that may be anyone's by now.
  await withStore(hookline, async (store) => {
    expect(await readSaved(store, 'team connection')).toMatchObject({ user: 'member', content: true });
    await store.transact(eraseConnection);
  });

  await hookline.hookline('up');
  expect(await allAnswers(hookline)).toEqual(answers);
  expect(await complaintsOf(hookline)).not.toMatch(/damaged|not be checked/);
  expect(
    await hookline.graphql(
      '{ grants { sessionId } grantReads { tool } machines { name } importStatus { damagedLines { line } } }',
    ),
  ).toEqual({
    grants: [{ sessionId: 'every-table' }],
    grantReads: [{ tool: 'threads_read' }],
    machines: [{ name: 'laptop' }],
    importStatus: { damagedLines: [{ line: 2 }] },
  });
  await hookline.hookline('rebuild');
  expect(await allAnswers(hookline)).toEqual(answers);

  const call = { session_id: 'every-table', hook_event_name: 'PreToolUse', tool_name: 'Bash' };
  const asAgent = { headers: { authorization: `Bearer ${agentToken}` } };
  expect(reasonIn(await hookline.post(call, asAgent))).toStartWith('runtime_stopped');
  await hookline.post(prompt('forgotten', 'Gone'), { at: 1 });
  await hookline.hookline('down');
  cpSync(join(STORES, version, 'queue'), paths.queue, { recursive: true });
  expect(
    await hookline.query('{ queued: session(id: "queued") { prompts } forgotten: session(id: "forgotten") { id } }'),
  ).toEqual({
    queued: { prompts: ['Still in the queue'] },
    forgotten: null,
  });
});
