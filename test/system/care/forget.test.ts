import { expect, test } from 'bun:test';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { captureNamed } from '../../support/captures.ts';
import { allAnswers, alterFile, everyTable, prompt, promptsIn, withStore } from '../../support/care.ts';
import { filesHolding, openHookline, startHookline } from '../../support/daemon.ts';
import { startWithEveryFeature, useEveryTable } from '../../support/every-table.ts';
import { scratchFolder, until } from '../../support/scratch.ts';
import { addUser, startLaptop } from '../../support/team.ts';
import { claudeSession, jsonLines } from '../../support/transcripts.ts';

const DAY_MS = 24 * 3600_000;
const idsIn = async (hookline) => (await hookline.graphql('{ sessions { id } }')).sessions.map(({ id }) => id).sort();

function writeSession(hookline, id, options) {
  const session = claudeSession({ id, ...options });
  hookline.write(session.file, jsonLines([session.prompt(id), session.reply(`msg-${id}`, { input_tokens: 5 })]));
  return session;
}

/** All that may differ from before the session: what refuses it, counters, and what is no session's. */
const MAY_CHANGE = [
  ...['tombstones', 'forwarded', 'read_files', 'chat_arrivals'],
  ...['users', 'settings', 'guard_states', 'index_revisions'],
];

test('forget leaves every table as it was before the session, and no byte of it in any file', async () => {
  await using hookline = await startWithEveryFeature();
  const { isLaptop, paths } = hookline;
  await hookline.post(prompt('bystander', 'Find the plum', { cwd: '/work/plum' }));
  await hookline.graphql('mutation { compact }');
  const before = await everyTable(hookline);
  const used = await useEveryTable(hookline, 'doomed', 'quince');

  // A table that goes by session and gains no row above could not fail this test.
  const tables = await withStore(hookline, ({ db }) => db.introspection.getTables());
  const bySession = tables.filter(({ columns }) => columns.some(({ name }) => /^session(_id)?$/.test(name)));
  const unused = bySession.map(({ name }) => name).filter((name) => used[name].length === before[name].length);
  expect(unused.sort()).toEqual([...(isLaptop ? ['commits'] : ['forwarded', 'reports']), 'tombstones', 'unwiped']);
  const drift = async () => (await hookline.run(['hookline', 'drift', '--json'])).stdout;
  expect(await drift()).toContain('quince_field');
  if (isLaptop) expect(filesHolding(paths.data, 'quince')).not.toEqual([]);

  expect(await hookline.hookline('forget', 'doom', '--yes')).toContain('Forgot session doomed');
  const after = await everyTable(hookline);
  const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();
  for (const table of Object.keys(after).filter((name) => !MAY_CHANGE.includes(name)))
    expect({ [table]: sorted(after[table]) }).toEqual({ [table]: sorted(before[table]) });
  expect(await drift()).not.toContain('quince');
  expect((await hookline.graphql('{ search(query: "Find") { sessionId } }')).search).toEqual([
    { sessionId: 'bystander' },
  ]);
  const guardState = await withStore(hookline, ({ sealer }) =>
    sealer.openJson('guard 1', after.guard_states[0].sealed),
  );
  expect(JSON.stringify(guardState)).not.toContain('doomed');

  expect(filesHolding(paths.root, 'quince')).toEqual([]);
  const kept = new Set(Object.values(after).flatMap(sorted));
  const sealed = Object.values(used).flatMap((rows) =>
    rows.filter((row) => row.sealed && !kept.has(JSON.stringify(row))),
  );
  expect(sealed.length).toBeGreaterThan(10);
  for (const row of sealed) expect(filesHolding(paths.root, Buffer.from(row.sealed.subarray(0, 24)))).toEqual([]);
});

test('forget asks first, and wants exactly one thing to forget', async () => {
  await using hookline = await startHookline();
  await hookline.post(prompt('one', 'a'));
  const forget = (...args) => hookline.run(['hookline', 'forget', ...args]);
  expect(await forget('one')).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
  expect((await forget('--yes')).code).toBe(2);
  expect((await forget('one', '--before', '1d', '--yes')).code).toBe(2);
  expect((await forget('', '--yes')).stderr).toContain('No session');
  expect((await forget('--before', '2199-01-01', '--yes')).stderr).toContain('future');
  const member = await addUser(hookline, 'member');
  expect(
    (await member.execute('mutation { forget(scope: { sessionId: "one" }) { sessionCount } }')).errors,
  ).toBeArray();
  expect(await idsIn(hookline)).toEqual(['one']);

  await hookline.post(prompt('*', 'b'));
  await hookline.hookline('forget', '*', '--yes');
  await hookline.post(prompt('late', 'c'), { at: Date.now() - DAY_MS });
  expect(await idsIn(hookline)).toEqual(['late', 'one']);
});

test('no import brings back a session, a project or a time, seen or not; later events are recorded', async () => {
  await using hookline = await startHookline();
  const [shop, old] = [{ cwd: hookline.project }, { start: '2020-03-01T10:00:00Z' }];
  for (const [id, options] of Object.entries({ single: {}, kept: {}, shop, old })) writeSession(hookline, id, options);
  await hookline.hookline('import');
  await hookline.post(prompt('long', 'first'), { at: Date.parse('2020-01-01') });
  await hookline.post(prompt('long', 'last'));
  for (const args of [['single'], ['--project', '.'], ['--before', '2021-01-01']])
    expect(JSON.parse(await hookline.hookline('forget', ...args, '--yes', '--json')).sessionCount).toBe(1);

  const unseen = writeSession(hookline, 'unseen', { cwd: join(hookline.project, 'src') });
  hookline.write(unseen.companion('tool-results/big.txt'), 'a large output');
  hookline.write(unseen.companion('subagents/agent-a.jsonl'), jsonLines([unseen.prompt('x', { agentId: 'a' })]));
  writeSession(hookline, 'unseen-old', old);
  const copy = scratchFolder();
  cpSync(join(hookline.home, '.claude'), copy, { recursive: true });
  await hookline.hookline('import', copy);
  await hookline.hookline('import');
  expect(await idsIn(hookline)).toEqual(['kept', 'long']);
  const { labels, sources } = await everyTable(hookline);
  expect(labels).toHaveLength(1);
  await withStore(hookline, ({ sealer }) => {
    for (const { session_id: id, stream, sealed } of sources.filter((row) => row.session_id !== 'kept'))
      expect(sealer.openJson(`source 1 ${id} ${stream}`, sealed).state).toEqual({});
  });

  await hookline.post(prompt('single', 'again'));
  await hookline.post(prompt('new', 'new', shop));
  expect(await promptsIn(hookline)).toEqual(['again', 'first', 'last', 'new']);
});

test.each(['claude-code/resume-fork', 'codex/legacy-fork', 'codex/resume-fork-archive'])(
  'a fork outlives its parent, and counts as if it had been imported alone: %s',
  async (title) => {
    await using both = await startHookline();
    await using alone = await startHookline();
    const folder = scratchFolder();
    captureNamed(title).copyTranscriptsTo(folder);
    await both.hookline('import', folder);
    const { parentId } = (await both.graphql('{ sessions { parentId } }')).sessions.find((session) => session.parentId);
    await both.hookline('forget', parentId, '--yes');
    const files = [...new Bun.Glob('**/*.jsonl').scanSync({ cwd: folder, dot: true, absolute: true })];
    await alone.hookline('import', ...files.filter((file) => !file.includes(parentId)));
    const answers = await allAnswers(both);
    expect(answers.overview.stats.totalTokenUsage.outputTokens).toBeGreaterThan(0);
    expect(answers).toEqual(await allAnswers(alone));
  },
);

test('a stop outlives its forgotten session, and can be lifted', async () => {
  await using hookline = await startHookline();
  const controls = async () => (await hookline.graphql('{ controls { sessionId } }')).controls;
  await hookline.post(prompt('stopped', 'a'));
  await hookline.graphql('mutation { stopSession(sessionId: "stopped") { id } }');
  await hookline.hookline('forget', 'stopped', '--yes');
  expect(await controls()).toEqual([{ sessionId: 'stopped' }]);
  await hookline.hookline('resume', 'stopped');
  expect(await controls()).toEqual([]);
});

test('forget reaches events that wait in the queue or were set aside', async () => {
  await using hookline = await startHookline();
  const { queue, damaged, journal } = hookline.paths;
  await hookline.hookline('down');
  for (const id of ['gone', 'kept']) await hookline.hook(prompt(id, id));
  cpSync(queue, damaged, { recursive: true });
  const [, other] = readdirSync(damaged).sort();
  await hookline.hookline('forget', 'gone', '--yes');
  expect(await promptsIn(hookline)).toEqual(['kept']);
  expect([queue, damaged, journal].map((folder) => readdirSync(folder))).toEqual([[], [other], []]);
});

test('a wipe that was cut short is finished at the next start', async () => {
  await using hookline = await startLaptop();
  await hookline.post(hookline.call('ls', { tool_name: 'quince' }));
  await hookline.hookline('down');
  const { store } = hookline.paths;
  const deletions = ['hooks', 'calls', 'tallies'].map((table) => `delete from ${table};`).join('');
  alterFile(store, `pragma secure_delete = off; ${deletions} insert into unwiped (owner) values (1)`);
  expect(readFileSync(store).includes('quince')).toBe(true);
  await until(async () => !(await hookline.query('{ isWipeDue }')).isWipeDue);
  expect(filesHolding(hookline.paths.root, 'quince')).toEqual([]);
});

test("a team's server forgets too, but not what retention removes on a laptop", async () => {
  await using server = await startHookline();
  await using laptop = await startLaptop();
  const member = await addUser(server, 'member');
  await laptop.connect(server.info().url, member);
  await laptop.post(prompt('old', 'a'), { at: Date.now() - 40 * DAY_MS });
  for (const id of ['gone', 'kept']) await laptop.post(prompt(id, 'a'));
  await laptop.caughtUp();
  await laptop.hookline('down');
  laptop.write('.hookline/config.toml', '[retention]\ndays = 30\n');
  await laptop.hookline('forget', 'gone', '--yes');
  expect(await idsIn(laptop)).toEqual(['kept']);
  await until(async () => (await idsIn(member)).length < 3, 50_000);
  expect(await idsIn(member)).toEqual(['kept', 'old']);
});

test('nothing is deleted by default, and a clock that jumps ahead costs retention one day', async () => {
  await using hookline = openHookline();
  const restart = async () => {
    await hookline.hookline('down');
    await hookline.query('mutation { finishWipe }');
    return idsIn(hookline);
  };
  await hookline.hookline('up');
  for (const age of [5, 40, 400]) await hookline.post(prompt(`${age}`, 'a'), { at: Date.now() - age * DAY_MS });
  expect(await restart()).toEqual(['40', '400', '5']);

  // As if the last look had been 100 days before now.
  hookline.write('.hookline/config.toml', '[retention]\ndays = 30\n');
  const day = { name: 'retention day', value: Buffer.from(String(Math.floor(Date.now() / DAY_MS) - 100)) };
  await withStore(hookline, (store) => store.transact((tx) => tx.put('settings', [day], ['name'])));
  expect(await restart()).toEqual(['40', '5']);
  expect(existsSync(hookline.paths.log) && readFileSync(hookline.paths.log, 'utf8')).toContain('Retention removed 1');
});
