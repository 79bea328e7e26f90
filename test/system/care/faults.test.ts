import { expect, test } from 'bun:test';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { MAX_QUEUE_BYTES } from '../../../src/record/queue-room.ts';
import { alterFile, complaintsOf, prompt, promptsIn, SILENT } from '../../support/care.ts';
import { openHookline, startHookline } from '../../support/daemon.ts';
import { killDaemon, reasonIn } from '../../support/guarded.ts';
import { copyPackage } from '../../support/installed.ts';
import { operationsOf } from '../../support/schema-walk.ts';
import { until } from '../../support/scratch.ts';
import { startLaptop } from '../../support/team.ts';
import { claudeSession, jsonLines } from '../../support/transcripts.ts';

const EMBEDDED = { env: { HOOKLINE_DATABASE_URL: undefined } };
const YEAR_MS = 365 * 24 * 3600_000;
const hookGoesOn = async (hookline, text) => expect(await hookline.hook(prompt('s', text))).toEqual(SILENT);

test('damaged queue files are set aside and block no other; leftovers of killed processes are cleared', async () => {
  await using hookline = openHookline();
  const { queue, damaged } = hookline.paths;
  await hookline.hookline('down');
  for (const text of ['cut', 'flipped', 'whole']) await hookGoesOn(hookline, text);
  const [cut, flipped] = readdirSync(queue)
    .sort()
    .map((name) => join(queue, name));
  truncateSync(cut, 30);
  writeFileSync(flipped, readFileSync(flipped).fill(0, 20, 30));
  writeFileSync(join(queue, '0-empty'), '');
  mkdirSync(join(queue, '0-folder'));
  const ended = hookline.run(['true']);
  await ended;
  for (const pid of [ended.pid, process.pid]) {
    writeFileSync(join(queue, `x.${pid}.tmp`), '');
    utimesSync(join(queue, `x.${pid}.tmp`), 1, 1);
  }
  expect(await promptsIn(hookline)).toEqual(['whole']);
  expect(readdirSync(damaged)).toHaveLength(4);
  expect(readdirSync(queue)).toEqual([`x.${process.pid}.tmp`]);
  expect(await complaintsOf(hookline)).toContain(`not stored: 4, in ${damaged}`);
});

test('the queue and the log stop growing at their limits, and say so', async () => {
  await using hookline = openHookline();
  const { queue, queueMeter, log } = hookline.paths;
  await hookline.hookline('down');
  await hookGoesOn(hookline, 'first');
  const ballast = join(queue, 'ballast');
  writeFileSync(ballast, '');
  truncateSync(ballast, MAX_QUEUE_BYTES - 2 * 4096);
  rmSync(queueMeter);
  writeFileSync(log, 'x'.repeat(1024 * 1024 + 1));
  for (const text of ['last that fits', 'dropped', 'dropped too']) await hookGoesOn(hookline, text);
  expect(readFileSync(log, 'utf8')).toMatch(/^\S+ The log reached its limit.*\n\S+ The queue has reached its limit/);
  expect(statSync(log).size).toBeLessThan(1000);

  rmSync(ballast);
  utimesSync(queueMeter, 1, 1);
  await hookGoesOn(hookline, 'room again');
  expect(await promptsIn(hookline)).toEqual(['first', 'last that fits', 'room again']);
  expect(await complaintsOf(hookline)).toContain('the queue had reached its limit of 1 GB (2 times');
});

test('a damaged block, session or other row costs no other row of any list', async () => {
  await using hookline = await startLaptop();
  for (const id of ['block', 'row', 'sound']) {
    const cwd = `/work/${id}`;
    const lines = claudeSession({ id, cwd });
    hookline.write(lines.file, jsonLines([lines.prompt(`plum ${id}`), lines.reply(id, { input_tokens: 1 })]));
    const call = { session_id: id, cwd, tool_name: 'Edit', tool_input: { file_path: '/work/plum.ts' } };
    await hookline.post(prompt(id, `plum ${id}`, { cwd }));
    await hookline.post(hookline.call('', { ...call, hook_event_name: 'PostToolUseFailure', error: 'no' }));
  }
  await hookline.hookline('import');
  await hookline.graphql('mutation { stopSession(sessionId: "sound") { id } compact }');
  await hookline.hookline('down');
  const spoil = (table, where = 'true') => `update ${table} set sealed = zeroblob(60) where ${where};`;
  alterFile(
    hookline.paths.store,
    spoil('blocks', "session = (select sid from sessions where id = 'block')") +
      spoil('sessions', "id = 'row'") +
      spoil('labels', "key = (select project_key from sessions where id = 'block')") +
      spoil('decisions') +
      spoil('sources') +
      spoil('guard_states'),
  );
  const complaints = await complaintsOf(hookline);
  expect(complaints).toMatch(/problem: Block \d+ of session block is damaged/);
  expect(complaints).toContain('problem: The row of session row is damaged');

  const values = { always: { query: 'plum', path: '/work/plum.ts' }, ifRequired: { id: 'block', sessionId: 'block' } };
  const lengths = {};
  for (const { name, text } of (await operationsOf(hookline))('query', values)) {
    const { data, errors = [] } = await hookline.execute(text);
    const damage = errors.filter(({ message }) => /damaged|Hookline failed/.test(message));
    // An error must stay at its own field, which is then null in a row that is still there.
    for (const { path } of damage)
      expect(
        path.slice(0, -1).reduce((value, step) => value?.[step], data),
        path.join('.'),
      ).toBeObject();
    lengths[name] = data?.[name]?.length;
  }
  expect(lengths).toMatchObject({ sessions: 3, hooks: 6, projects: 3, fileHistory: 3 });
  const { search } = await hookline.graphql('{ search(query: "plum") { sessionId } }');
  expect(new Set(search.map(({ sessionId }) => sessionId))).toEqual(new Set(['row', 'sound']));
  for (const command of [['sessions'], ['usage', '--by', 'project'], ['decisions'], ['search', 'plum']])
    await hookline.hookline(...command);

  expect(reasonIn(await hookline.post(hookline.call('ls', { session_id: 'sound' })))).toStartWith('runtime_stopped');
  for (const id of ['block', 'row']) await hookline.post(prompt(id, 'more', { cwd: `/work/${id}/sub` }));
  const resumed = claudeSession({ id: 'sound', cwd: '/work/sound' });
  hookline.write(resumed.file, jsonLines([resumed.prompt('appended')]), { flag: 'a' });
  await hookline.hookline('import');
  expect((await hookline.session('transcript { raw }', 'sound')).transcript).toHaveLength(3);
  const { code, stdout } = await hookline.run(['hookline', 'rebuild']);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/Rebuilt 2 sessions.*\nSession block was left as it was/)]);
  expect(await hookline.session('cwd hookCount', 'row')).toEqual({ cwd: '/work/row', hookCount: 3 });
  await hookline.hookline('forget', 'block', '--yes');
  expect(await complaintsOf(hookline)).not.toContain('damaged');
  const { hooksByCwd } = (await hookline.graphql('{ stats { hooksByCwd { sessionCount } } }')).stats;
  expect(hooksByCwd.map(({ sessionCount }) => sessionCount).join()).toBe('1,1,1,1');
});

test('with a missing or wrong key nothing is opened or replaced, and events wait for the right one', async () => {
  await using hookline = await startHookline(EMBEDDED);
  const { key, store } = hookline.paths;
  await hookline.post(prompt('s', 'before'));
  renameSync(key, `${key}.away`);
  expect(await complaintsOf(hookline)).toContain(`${key} is missing`);
  await hookline.hookline('down');
  const bytes = readFileSync(store);
  await hookGoesOn(hookline, 'missing');
  expect(existsSync(key)).toBe(false);
  for (const [text, cause] of [
    [Buffer.alloc(32, 1).toString('base64'), 'not the one that this store was encrypted with'],
    ['short', 'must hold 32 bytes'],
  ]) {
    writeFileSync(key, text);
    expect(await complaintsOf(hookline)).toContain(cause);
    await hookline.hookline('down');
    await hookGoesOn(hookline, 'wrong');
  }
  expect(readFileSync(store).equals(bytes)).toBe(true);
  renameSync(`${key}.away`, key);
  expect(await promptsIn(hookline)).toEqual(['before', 'missing', 'wrong', 'wrong']);
});

test('with the port taken and a stale socket, a hook starts a daemon that records', async () => {
  using other = Bun.serve({ hostname: '127.0.0.1', port: 0, fetch: () => new Response() });
  await using hookline = await startHookline({ env: { HOOKLINE_PORT: String(other.port) } });
  const { pid } = hookline.info();
  await hookGoesOn(hookline, 'a');
  await killDaemon(hookline);
  rmSync(hookline.paths.downMarker);
  expect(statSync(hookline.paths.socket).isSocket()).toBe(true);
  await hookGoesOn(hookline, 'b');
  await until(() => hookline.info().pid !== pid);
  expect(await promptsIn(hookline)).toEqual(['a', 'b']);
  const complaints = await complaintsOf(hookline);
  expect(complaints).toContain(`Port ${other.port} is taken`);
  expect(complaints).toContain('stale socket');
});

test('a clock that jumps either way loses no event and lifts no stop', async () => {
  await using hookline = await startLaptop();
  await hookline.post(prompt('s1', 'now'));
  await hookline.graphql('mutation { stopSession(sessionId: "s1") { id } }');
  await hookline.hookline('down');
  const hookAt = async (offset, payload) => {
    hookline.write('clock.js', `const { now } = Date; Date.now = () => now() + ${offset};`);
    return hookline.hook(payload, { env: { BUN_OPTIONS: `--preload=${join(hookline.home, 'clock.js')}` } });
  };
  for (const [text, offset] of Object.entries({ ahead: YEAR_MS, behind: -30 * YEAR_MS })) {
    expect(await hookAt(offset, prompt('s2', text))).toEqual(SILENT);
    expect((await hookAt(offset, hookline.call('ls'))).stdout).toContain('runtime_stopped');
  }
  // A start that failed while the clock was ahead must not keep hooks from starting a daemon now.
  rmSync(hookline.paths.downMarker);
  writeFileSync(hookline.paths.startFailure, '');
  writeFileSync(hookline.paths.lastStart, '');
  utimesSync(hookline.paths.lastStart, new Date(), new Date(Date.now() + YEAR_MS));
  await hookGoesOn(hookline, 'right again');
  await until(() => existsSync(hookline.paths.daemonInfo));
  expect((await promptsIn(hookline)).filter(Boolean)).toEqual(['ahead', 'behind', 'now', 'right again']);
  expect(await complaintsOf(hookline)).toContain('The clock has jumped');
});

test('two versions at once lose no event, and the older refuses the newer store untouched', async () => {
  const newer = copyPackage({ version: '99.0.0' });
  const migration = "export const migration = () => ['create table later (id bigint)'];";
  writeFileSync(join(newer.folder, 'src/store/migrations/999-later.ts'), migration);
  await using hookline = await startHookline(EMBEDDED);
  const upgrade = hookline.run(['node', newer.launcher, 'up']);
  const sent = [];
  do {
    sent.push(`during ${sent.length}`);
    await hookGoesOn(hookline, sent.at(-1));
  } while (Bun.peek.status(upgrade) === 'pending' && sent.length < 200);
  expect((await upgrade).code).toBe(0);
  expect(await promptsIn(hookline)).toEqual(sent.toSorted());
  expect(await complaintsOf(hookline)).toContain('the daemon is 99.0.0');

  await hookline.hookline('down');
  await hookGoesOn(hookline, 'queued');
  const bytes = readFileSync(hookline.paths.store);
  expect(await complaintsOf(hookline)).toContain('written by a newer Hookline');
  expect((await hookline.run(['hookline', 'key', 'rotate'])).stderr).toContain('newer Hookline');
  expect(readFileSync(hookline.paths.store).equals(bytes)).toBe(true);
  await hookline.run(['node', newer.launcher, 'up']);
  expect(await promptsIn(hookline)).toEqual([...sent, 'queued'].sort());
});
