import { afterAll, beforeAll, expect, test } from 'bun:test';
import { captures } from '../support/captures.ts';
import { startHookline } from '../support/daemon.ts';
import { claudeSession, jsonLines } from '../support/transcripts.ts';

const MILLION = 1_000_000;
let hookline;

beforeAll(async () => {
  hookline = await startHookline({ config: '[prices.house-model]\ninput = 2\noutput = 8\n' });
  const add = (id, model, usage, { start = '2026-06-01T10:00:00Z', cwd = '/work/shop' } = {}) => {
    const session = claudeSession({ id, start, cwd });
    hookline.write(
      session.file,
      jsonLines([session.prompt('Go'), session.reply(`msg_${id}`, usage, 'Done.', { model })]),
    );
  };
  const oneHour = { cache_creation_input_tokens: 100_000, cache_creation: { ephemeral_1h_input_tokens: 100_000 } };
  add('one-hour', 'claude-opus-4-5', oneHour);
  add('five-minutes', 'claude-opus-4-5', { cache_creation_input_tokens: 100_000 });
  add('short', 'claude-sonnet-4-5-20250929', { input_tokens: 200_000 });
  add('long', 'claude-sonnet-4-5-20250929', { input_tokens: 1, cache_read_input_tokens: 200_000, output_tokens: 1000 });
  add('own-price', 'house-model', { input_tokens: MILLION, cache_read_input_tokens: 3000 * MILLION });
  add('unpriced', '=mystery()', { input_tokens: 7 }, { cwd: '/work/other' });
  // New York moves its clocks at 07:00 UTC on this day, so these two are on either side of local midnight.
  add('winter', 'house-model', { output_tokens: 1 }, { start: '2026-03-08T04:30:00Z' });
  add('summer', 'house-model', { output_tokens: 2 }, { start: '2026-03-09T04:30:00Z' });
  await hookline.hookline('import');
});
afterAll(() => hookline[Symbol.asyncDispose]());

const report = async (...args) => JSON.parse(await hookline.hookline('usage', '--json', ...args));

test.each([
  ['one-hour', 1],
  ['five-minutes', 0.625],
  ['short', 0.6],
  ['long', 0.142506],
  ['own-price', 602],
  ['unpriced', null],
])('the session %s costs %p', async (id, costUsd) => {
  const { session } = await hookline.graphql(
    `{ session(id: "${id}") { costUsd runs { costUsd } responses { costUsd } } }`,
  );
  expect(session).toEqual({ costUsd, runs: [{ costUsd }], responses: [{ costUsd }] });
});

test('an unpriced model has its tokens counted, and makes the total partial', async () => {
  const { rows, totals } = await report('--by', 'project');
  expect(rows).toMatchObject([
    { key: '/work/shop', isPartial: false },
    { key: '/work/other', inputTokens: 7, costUsd: null },
  ]);
  expect(totals).toMatchObject({
    inputTokens: 1_200_008,
    cacheReadTokens: 3_000_200_000,
    costUsd: 604.36753,
    isPartial: true,
    unpricedModels: ['=mystery()'],
  });
  const text = await hookline.hookline('usage');
  for (const part of ['$604.37+', 'list prices', 'No price is known for =mystery()']) expect(text).toContain(part);
  expect(text).not.toContain('\x1b');
});

test.each([
  ['day', 'America/New_York', ['2026-03-07', '2026-03-09']],
  ['day', 'UTC', ['2026-03-08', '2026-03-09']],
  ['day', 'Pacific/Marquesas', ['2026-03-07', '2026-03-08']],
  ['week', 'UTC', ['2026-03-02', '2026-03-09']],
  ['month', 'Asia/Kathmandu', ['2026-03']],
  ['client', 'UTC', ['claude-code']],
  ['session', 'UTC', ['summer', 'winter']],
])('by %s in %s', async (by, timezone, keys) => {
  const { rows } = await report('--by', by, '--timezone', timezone, '--until', '2026-03');
  expect(rows.map((row) => row.key)).toEqual(keys);
});

test('dates are local, a last day is included, and one that could be read two ways is refused', async () => {
  const outputOn = async (day) =>
    (await report('--since', day, '--until', day, '--timezone', 'America/New_York')).totals.outputTokens;
  expect(await Promise.all(['2026-03-07', '2026-03-08', '2026/3/9'].map(outputOn))).toEqual([1, 0, 2]);
  expect((await report('--since', '9999d', '--until', 'yesterday')).totals.outputTokens).toBe(1003);
  expect((await report('--since', '7d')).rows).toEqual([]);
  expect((await hookline.run(['hookline', 'usage', '--since', '7d', '--until', '30d'])).stderr).toContain('later than');
  for (const [option, value, cause] of [
    ['--since', '01/02/2027', 'day-month'],
    ['--until', '2027-02-30', 'Give a date'],
    ['--timezone', 'Mars', 'time zone'],
  ]) {
    expect(await hookline.run(['hookline', 'usage', option, value])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
  }
});

test('in CSV a name that looks like a formula stays text', async () => {
  const lines = (await hookline.hookline('usage', '--by', 'model', '--csv')).trim().split('\n');
  expect(lines[0]).toBe('model,inputTokens,outputTokens,cacheReadTokens,cacheCreationTokens,costUsd,unpricedModels');
  expect(lines.at(-1)).toBe("'=mystery(),7,0,0,0,,'=mystery()");
});

test('a new price applies to the past at once', async () => {
  hookline.write('.hookline/config.toml', '\ufeff[prices."=mystery()"]\r\ninput = 1000000\r\noutput = 0');
  expect(await hookline.graphql('{ session(id: "unpriced") { costUsd } }')).toEqual({ session: { costUsd: 7 } });
});

test('costs equal those that Claude Code reported, and those of runs and subagents lie within them', async () => {
  await using own = await startHookline();
  const scenarios = captures.filter(({ client, name }) => client === 'claude-code' && name !== 'resume-fork');
  for (const capture of scenarios) capture.copyTranscriptsTo(own.home);
  await own.hookline('import');
  const { sessions } = await own.graphql('{ sessions { id costUsd runs { costUsd } subagents { costUsd } } }');
  const reported = Object.assign({}, ...scenarios.map(({ expected }) => expected.clientReportedCostUsd));
  expect(sessions).toHaveLength(Object.keys(reported).length);
  for (const { id, costUsd } of sessions) expect(costUsd).toBeCloseTo(reported[id], 8);
  const { costUsd, runs, subagents } = sessions.find((session) => session.subagents.length > 0);
  const sum = (parts) => parts.reduce((total, part) => total + part.costUsd, 0);
  expect(sum(runs)).toBeCloseTo(costUsd, 8);
  expect(sum(subagents)).toBeWithin(0.01, costUsd);
});
