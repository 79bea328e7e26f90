// Whatever happens to the record, what is read from the running counts equals a scan of the rows.
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { eraseSession } from '../../src/care/erase-session.ts';
import { rebuildSession } from '../../src/care/rebuild-session.ts';
import { viewerOf } from '../../src/query/access.ts';
import { fileHistory } from '../../src/query/files.ts';
import { priceListFor } from '../../src/query/prices.ts';
import { activityOfProjects, listProjects } from '../../src/query/projects.ts';
import { countSessions } from '../../src/query/sessions.ts';
import { lotOf, spendOf } from '../../src/query/spend.ts';
import { usageReport } from '../../src/query/usage.ts';
import { inBatch } from '../../src/store/commit.ts';
import { createSession } from '../../src/store/merge/sessions.ts';
import { openDetails, projectIn } from '../../src/store/session-details.ts';
import { LOCAL_OWNER as owner } from '../../src/store/store.ts';
import { openRecorder } from '../support/recorder.ts';
import { claudeSession, codexThread, jsonLines } from '../support/transcripts.ts';

const MINUTE_MS = 60_000;
/** Clocks change on 8 March in New York and on 5 April on Lord Howe Island. Opus 4.6 has a new price from 13 March. */
const START = Date.parse('2026-02-25T00:00:00Z');
const MODELS = ['claude-opus-4-6', 'claude-haiku-4-5', 'unpriced'];
const ZONES = ['UTC', 'America/New_York', 'Asia/Kathmandu', 'Australia/Lord_Howe', 'Pacific/Kiritimati', '-12:00'];
const FILE = '/work/notes.md';
const price = await priceListFor({ prices: {} });

let recorder, scope;
const sessions = Array.from({ length: 12 }, (_, index) =>
  claudeSession({ id: `s${index}`, cwd: `/work/p${index % 3}` }),
);
const dated = (line, at) => ({ ...line, timestamp: new Date(at).toISOString() });

function reply(index, output_tokens = index + 1) {
  const usage = { input_tokens: (index * 7919) % 250_000, output_tokens };
  const line = sessions[index % 12].reply(`msg${index}`, usage, 'Done.', { model: MODELS[(index % 5) % 3] });
  return dated(line, START + index * 101 * MINUTE_MS);
}

async function append(session, lines) {
  recorder.write(session.file, jsonLines(lines), { flag: 'a' });
  await recorder.import();
}

beforeAll(async () => {
  recorder = await openRecorder();
  scope = { store: recorder.store, viewer: { owner } };
  for (const [first, session] of sessions.entries())
    recorder.write(session.file, jsonLines(Array.from({ length: 50 }, (_, turn) => reply(first + 12 * turn))));
  const thread = codexThread({ start: '2024-02-29T23:59:00Z' });
  await append(thread, [...thread.opening(), ...thread.turn('Go'), thread.count(900)]);
});
afterAll(() => recorder[Symbol.asyncDispose]());

async function scanSessions() {
  const rows = await recorder.rows('sessions');
  return rows.map((row) => ({ ...row, project: projectIn(openDetails(recorder.store.sealer, row)) }));
}

async function scanResponses(zone) {
  const bySid = new Map((await scanSessions()).map((session) => [session.sid, session]));
  const counted = (await recorder.rows('responses')).filter((response) => response.counted);
  return counted.map((response) => {
    const { id, project, client, sid } = bySid.get(response.session);
    const date = Temporal.Instant.fromEpochMilliseconds(response.at).toZonedDateTimeISO(zone).toPlainDate();
    const [day, week] = [date, date.subtract({ days: date.dayOfWeek - 1 })].map(String);
    const keys = { day, week, month: day.slice(0, 7), project, client, session: id, model: response.model };
    return { lot: lotOf(response), at: response.at, keys, columns: { ...keys, session: sid } };
  });
}

const rounded = ({ costUsd, ...spend }) => ({ ...spend, costUsd: costUsd && expect.closeTo(costUsd, 7) });

async function expectUsageToEqualScan() {
  const range = { since: Date.parse('2026-03-07T17:45:00Z'), until: Date.parse('2026-04-05T03:15:00Z') };
  const filters = [{}, range, { project: '/work/p1' }, { client: 'codex' }, { ...range, model: MODELS[0] }];
  filters.push({ session: (await recorder.session('s3')).sid });
  const groupings = [[], ['day'], ['week', 'project'], ['model', 'month'], ['client'], ['day', 'session']];
  for (const zone of ZONES) {
    const responses = await scanResponses(zone);
    for (const filter of filters) {
      const { since = 0, until = Infinity, ...equal } = filter;
      const kept = responses.filter(
        ({ at, columns }) =>
          at >= since && at < until && Object.keys(equal).every((key) => equal[key] === columns[key]),
      );
      expect(kept).not.toBeEmpty();
      for (const by of groupings) {
        const groups = Map.groupBy(kept, ({ keys }) => by.map((dimension) => keys[dimension]).join());
        const scanned = [...groups].map(([key, group]) => [
          key,
          rounded(
            spendOf(
              group.map(({ lot }) => lot),
              price,
            ),
          ),
        ]);
        const { rows } = await usageReport(scope, price, by, filter, zone);
        const reported = rows.map(({ keys, ...spend }) => [keys.join(), spend]);
        expect(Object.fromEntries(reported)).toEqual(Object.fromEntries(scanned));
      }
    }
  }
}

async function expectCountsToEqualScan() {
  await expectUsageToEqualScan();
  const all = await scanSessions();
  expect(await countSessions(scope)).toBe(all.length);
  const projects = await listProjects(scope);
  const byProject = Map.groupBy(
    all.filter(({ project }) => project),
    ({ project }) => project,
  );
  expect(new Set(projects.map(({ path }) => path))).toEqual(new Set(byProject.keys()));
  for (const [index, activity] of (await activityOfProjects(scope, projects)).entries()) {
    const { path } = projects[index];
    const own = byProject.get(path);
    expect(activity).toMatchObject({ sessions: own.length, lastAt: Math.max(...own.map((row) => row.last_at)) });
    expect(await countSessions(scope, { project: path })).toBe(own.length);
  }
}

const hook = (session_id, at, fields) =>
  recorder.hook(JSON.stringify({ session_id, hook_event_name: 'SessionStart', ...fields }), { at });

test('after an import', expectCountsToEqualScan);

test('after a response is revised, and with a session that has no project', async () => {
  await append(sessions[0], [dated(reply(24, 5000), START + MINUTE_MS)]);
  await hook('nowhere', START, {});
  expect((await recorder.rows('responses')).find(({ output }) => output === 5000).at).toBe(START + MINUTE_MS);
  await expectCountsToEqualScan();
});

test('after an earlier event gives a session another project', async () => {
  await hook('s4', START - MINUTE_MS, { cwd: '/work/moved' });
  expect((await scanSessions()).find(({ id }) => id === 's4').project).toBe('/work/moved');
  await expectCountsToEqualScan();
});

test('after a rebuild', async () => {
  const unchanged = { text: (text) => text, json: (text) => text };
  for (const { sid } of await scanSessions())
    await inBatch(recorder.store, owner, (batch) => rebuildSession(batch, sid, unchanged));
  await expectCountsToEqualScan();
});

test('after sessions are forgotten, and a fork in another project takes over what it repeats', async () => {
  const fork = claudeSession({ id: 'fork', cwd: '/work/fork' });
  await append(fork, [{ ...reply(5), sessionId: 'fork', cwd: '/work/fork' }, fork.reply('own', { output_tokens: 1 })]);
  expect(await recorder.tokens('output', 'fork')).toBe(1);
  for (const id of ['s4', 's5']) await inBatch(recorder.store, owner, (batch) => eraseSession(batch, { id }));
  expect(await recorder.tokens('output', 'fork')).toBe(7);
  await expectCountsToEqualScan();
});

test("an admin's report keeps apart two users' sessions that have one id", async () => {
  await using team = await openRecorder();
  const { store } = team;
  const ada = await store.db
    .insertInto('users')
    .values({ name: 'ada', role: 'member' })
    .returning('id')
    .executeTakeFirst();
  team.write(sessions[0].file, jsonLines([reply(0, 3)]));
  await team.import();
  const [{ sid, ...row }] = await team.rows('sessions');
  await inBatch(store, ada.id, async (batch) => {
    const session = await createSession(batch, row.id, row.client);
    const [response] = await batch.tx.find('responses', ['session'], [[sid]]);
    batch.counts.response({ ...response, session: session.row.sid, output: 400 }, session.row, 1);
    await batch.counts.save(batch.tx);
  });
  const { rows } = await usageReport({ store, viewer: await viewerOf(store, owner) }, price, ['session'], {}, 'UTC');
  expect(rows.map(({ keys, tokens }) => [...keys, tokens.output])).toEqual([
    ['ada:s0', 400],
    ['s0', 3],
  ]);
});

test("a file's history follows a call whose start is learned later", async () => {
  const call = (tool_use_id, hook_event_name, tool_input) => ({
    hook_event_name,
    tool_name: 'Read',
    tool_use_id,
    tool_input,
  });
  const history = async () => (await fileHistory(scope, FILE, { limit: 1, offset: 0 }, {})).map(({ id }) => id);
  await hook('reader', START + 60 * MINUTE_MS, call('slow', 'PostToolUse', { file_path: FILE }));
  await hook('reader', START + 30 * MINUTE_MS, call('quick', 'PreToolUse', { file_path: FILE }));
  expect(await history()).toEqual(['slow']);
  await hook('reader', START, call('slow', 'PreToolUse', {}));
  expect(await history()).toEqual(['quick']);
});
