import { Database } from 'bun:sqlite';
import { expect, test } from 'bun:test';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { prose } from '../../../test/support/prose.ts';
import { openRecorder } from '../../../test/support/recorder.ts';
import { claudeSession, jsonLines } from '../../../test/support/transcripts.ts';
import { currentHome } from '../../home/home.ts';
import { search } from '../../query/search/search.ts';
import { isOutage } from '../../store/outage.ts';
import { LOCAL_OWNER as owner } from '../../store/store.ts';
import { startHousekeeper } from './housekeeper.ts';
import { createJobRunner } from './job-runner.ts';

const START = Date.parse('2026-12-01T10:00:00Z');

/** For the tests that look into SQLite's files. */
const EMBEDDED = { engine: {} };

async function open(options) {
  const recorder = await openRecorder(options);
  const { store } = recorder;
  const paths = currentHome({ HOME: recorder.home });
  const rig = {
    ...recorder,
    paths,
    housekeeper: startHousekeeper(paths, store),
    prompt: (session_id, prompt, at = START, cwd = '/work/shop') =>
      recorder.hook(JSON.stringify({ session_id, hook_event_name: 'UserPromptSubmit', prompt, cwd }), { at }),
    page: (query, { maxMs, ...request } = {}) =>
      rig.housekeeper.withIndex(owner, (index) =>
        search(
          { store, viewer: { owner } },
          index,
          { query, mode: 'words', filter: {}, limit: 1000, ...request },
          maxMs,
        ),
      ),
    count: async (query, filter = {}) => (await rig.page(query, { filter })).hits.length,
    indexRows(sql) {
      using database = new Database(paths.index);
      database.run('create virtual table temp.vocabulary using fts5vocab(main, terms, row)');
      return database.query(sql).values().flat();
    },
    async [Symbol.asyncDispose]() {
      await rig.housekeeper.close();
      await recorder[Symbol.asyncDispose]();
    },
  };
  return rig;
}

test('pages give every hit once, newest first, whatever the order of arrival', async () => {
  await using rig = await open();
  const times = Array.from({ length: 120 }, (_, index) => START + ((index * 37) % 60) * 200_000);
  for (const [index, at] of times.entries()) await rig.prompt(`s${index % 5}`, `needle ${prose(9000, index)}`, at);

  for (const options of [{ limit: 7 }, { limit: 50, maxMs: 0 }, { limit: 50, maxMs: 0, mode: 'substring' }]) {
    const pages = [await rig.page('needle', options)];
    while (pages.at(-1).next) pages.push(await rig.page('needle', { ...options, after: pages.at(-1).next }));
    const hits = pages.flatMap((page) => page.hits);
    expect(hits.map((hit) => hit.at)).toEqual(times.toSorted((a, b) => b - a));
    expect(new Set(hits.map((hit) => hit.hookId)).size).toBe(times.length);
    expect(pages[0].stoppedAt !== undefined).toBe(options.maxMs === 0);
  }
});

test('events that come one by one share a chunk', async () => {
  await using rig = await open(EMBEDDED);
  for (let turn = 1; turn <= 10; turn++) {
    await rig.prompt('s', `needle ${turn}`, START + turn);
    expect(await rig.housekeeper.backlog()).toBe(1);
    expect(await rig.count('needle')).toBe(turn);
  }
  expect(rig.indexRows('select count(*) from chunks')).toEqual([1]);
});

test.each([
  ['all', () => true],
  ['every other one', (_, index) => index % 2 === 0],
])("with %s of an import's sketches, a search finds what it does from the archive", async (_, isKept) => {
  await using rig = await open();
  const session = claudeSession();
  const entries = Array.from({ length: 60 }, (_, n) => [
    session.prompt(`needle word${n} ${prose(12_000, n)}`),
    session.call(`m${n}`, {}, `c${n}`, `find word${n}`),
    session.result(`c${n}`, `needle ${prose(9000, 100 + n)}`),
  ]).flat();
  await rig.import(rig.write(session.file, jsonLines(entries)));
  expect(rig.sketches.length).toBeGreaterThan(4);
  for (const sketch of rig.sketches.filter(isKept)) rig.housekeeper.offer(sketch);

  const filters = [{}, { tool: 'Bash' }, { role: 'user' }, { project: '/work/shop' }];
  const counts = () => Promise.all([...filters.map((filter) => rig.count('needle', filter)), rig.count('word59')]);
  expect(await counts()).toEqual([120, 60, 60, 120, 2]);
  await rig.housekeeper.rebuildIndex();
  expect(await counts()).toEqual([120, 60, 60, 120, 2]);
});

test('a session whose project turns out to be another is found under that one', async () => {
  await using rig = await open();
  await rig.prompt('s', `needle ${prose(200_000)}`, START, '/work/later');
  expect(await rig.count('needle', { project: '/work/later' })).toBe(1);
  await rig.prompt('s', 'first', START - 1000, '/work/earlier');
  expect(await rig.count('needle', { project: '/work/earlier' })).toBe(1);
  expect(await rig.count('needle', { project: '/work/later' })).toBe(0);
});

test('the index holds no word, and a dropped session leaves none of its terms', async () => {
  await using rig = await open(EMBEDDED);
  const fileBytes = () =>
    Buffer.concat(
      ['', '-wal'].filter((end) => existsSync(rig.paths.index + end)).map((end) => readFileSync(rig.paths.index + end)),
    );
  const terms = () => rig.indexRows('select hex(term) from vocabulary');
  await rig.prompt('kept', 'ordinary phrase');
  await rig.housekeeper.indexAll();
  const kept = terms();
  await rig.prompt('gone', prose(20_000));
  await rig.housekeeper.indexAll();
  // FTS5 leaves out the start that a term shares with the one before it.
  const tails = terms()
    .filter((term) => !kept.includes(term))
    .map((term) => Buffer.from(term, 'hex').subarray(1));
  const traces = (bytes) => tails.filter((tail) => bytes.includes(tail)).length;
  expect(traces(fileBytes())).toBeGreaterThan(1000);
  expect(fileBytes().includes('ordinary')).toBe(false);

  const { sid } = await rig.session('gone');
  await rig.store.db.deleteFrom('sessions').where('sid', '=', sid).execute();
  await rig.housekeeper.dropFromIndex([sid]);
  expect(terms()).toEqual(kept);
  expect(traces(fileBytes())).toBe(0);
  expect(await rig.count('ordinary')).toBe(1);
});

test.each([
  ['its header', (bytes) => bytes.fill(7, 0, 100)],
  ['all later pages', (bytes) => bytes.fill(7, 4096)],
  ['its last pages', (bytes) => bytes.fill(7, bytes.length / 2)],
])('an index with damage in %s is built again', async (_, damage) => {
  await using rig = await open(EMBEDDED);
  await rig.prompt('s', `needle ${prose(100_000)}`);
  await rig.housekeeper.compact();
  await rig.housekeeper.close();
  writeFileSync(rig.paths.index, damage(readFileSync(rig.paths.index)));
  rig.housekeeper = startHousekeeper(rig.paths, rig.store);
  expect(await rig.count(prose(100))).toBe(1);
});

test('an index that is deleted while in use is built again', async () => {
  await using rig = await open(EMBEDDED);
  await rig.prompt('s', 'needle');
  await rig.housekeeper.indexAll();
  rmSync(rig.paths.index);
  expect(await rig.count('needle')).toBe(1);
  expect(existsSync(rig.paths.index)).toBe(true);
});

test('a transcript line that is nested too deeply to walk holds up nothing', async () => {
  await using rig = await open();
  const session = claudeSession();
  const deep = `${'['.repeat(50_000)}${']'.repeat(50_000)}`;
  const lines = jsonLines([session.call('m1', {}, 'call-1', 'DEEP'), session.prompt('needle')]);
  await rig.import(rig.write(session.file, lines.replace('"DEEP"', deep)));
  expect(await rig.count('needle')).toBe(1);
});

test('a damaged block costs no other hit, and is named', async () => {
  await using rig = await open();
  for (const turn of [1, 2]) await rig.prompt('s', `needle ${turn}`, START + turn);
  await rig.housekeeper.indexAll();
  await rig.store.db
    .updateTable('blocks')
    .set({ sealed: Buffer.alloc(60) })
    .where('first_seq', '=', 0)
    .execute();
  expect(await rig.page('needle')).toMatchObject({
    hits: [{ seq: 1 }],
    warnings: [expect.stringContaining('damaged')],
  });
  await rig.housekeeper.rebuildIndex();
  expect(await rig.count('needle')).toBe(1);
});

test('compacting gives the room of repacked blocks back', async () => {
  await using rig = await open(EMBEDDED);
  const text = prose(40_000);
  for (let turn = 0; turn < 100; turn++) await rig.prompt('s', `${turn} ${text}`, START + turn);
  const loose = (await rig.rows('blocks')).reduce((sum, block) => sum + block.sealed.length, 0);
  await rig.housekeeper.compact();
  expect(statSync(rig.paths.store).size + statSync(`${rig.paths.store}-wal`).size).toBeLessThan(loose / 2);
});

test('a session that takes many steps to repack is repacked to its end', async () => {
  await using rig = await open();
  for (let turn = 0; turn < 300; turn++) await rig.prompt('long', prose(100_000, turn), START + turn * 1000);
  await rig.housekeeper.compact();
  expect((await rig.session('long')).loose_bytes).toBe(0);
  expect(await rig.items('long')).toHaveLength(300);
});

test('an index that cannot be written is an outage, whose cause the caller may be told', async () => {
  await using recorder = await openRecorder(EMBEDDED);
  const home = currentHome({ HOME: recorder.home });
  mkdirSync(home.index);
  const { address, dataKey } = recorder.store;
  const jobs = createJobRunner({ home, address, dataKey }, async () => {});
  const failure = await jobs.run(() => ({ kind: 'index', sketches: [] })).catch((error) => error);
  await jobs.rest();
  expect([failure.code, isOutage(failure)]).toEqual(['EISDIR', true]);
});
