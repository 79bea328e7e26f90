import { expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { captures } from '../../../test/support/captures.ts';
import { openRecorder } from '../../../test/support/recorder.ts';
import { jsonLines } from '../../../test/support/transcripts.ts';
import { withWrongFields, wrongFields } from '../../../test/support/wrong-fields.ts';
import { gapCountOf } from '../../query/gaps.ts';
import { replay, replayStart } from './replay.ts';

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
const countBy = (rows, key) => mapValues(Object.groupBy(rows, key), (group) => group.length);

const trueTokens = ({ tokensServed, tokensByModel }) =>
  tokensServed
    ? mapValues(tokensServed, (t) => [t.input, t.output, t.cacheRead, t.cache5m, t.cache1h])
    : mapValues(tokensByModel, (t) => {
        const [read, write] = [t.cached_input_tokens, t.cache_write_input_tokens];
        return [t.input_tokens - read - write, t.output_tokens, read, write, 0];
      });

const tokensIn = async (recorder) =>
  mapValues(
    Object.groupBy(await recorder.rows('usage'), (row) => row.model),
    (rows) =>
      ['input', 'output', 'cache_read', 'cache_write_5m', 'cache_write_1h'].map((column) =>
        rows.reduce((sum, row) => sum + row[column], 0),
      ),
  );

const hookSteps = (recorder, capture) =>
  capture.hooks(recorder.home).map(
    (text, index) => () =>
      recorder.hook(text, {
        client: capture.client,
        id: `hook${index}`,
        at: Date.parse('2027-01-02T15:00:00Z') + index * 10,
      }),
  );

/** What is derived, without the numbers that depend on the order of arrival by design. */
async function derived(recorder) {
  const sessions = await recorder.rows('sessions');
  const ids = new Map(sessions.map((row) => [row.sid, row.id]));
  const listed = async (table, ...columns) =>
    (await recorder.rows(table))
      .map((row) => [ids.get(row.session ?? row.sid), ...columns.map((name) => row[name])].join(' '))
      .sort();
  return {
    tokens: await tokensIn(recorder),
    sessions: await listed(
      'sessions',
      'parent_id',
      'state',
      'first_at',
      'last_at',
      'next_seq',
      'call_count',
      'error_count',
      'message_count',
    ),
    calls: await listed(
      'calls',
      'id',
      'name',
      'agent',
      'outcome',
      'exit_code',
      'duration_ms',
      'counted',
      'hooked',
      'output_rank',
    ),
    runs: await listed('runs', 'id', 'outcome', 'started_at', 'ended_at'),
    agents: await listed('agents', 'id', 'type', 'parent_id', 'call_id', 'state'),
    messages: await listed('messages', 'role', 'agent', 'phase'),
    responses: await listed('responses', 'model', 'agent', 'input', 'output', 'counted'),
  };
}

for (const capture of captures) {
  const { title, expected } = capture;

  test(`${title}: transcripts alone give the true tokens, and hooks add calls but no tokens`, async () => {
    await using recorder = await openRecorder();
    capture.copyTranscriptsTo(recorder.home);
    expect(await recorder.import()).toMatchObject({ failures: [], unrecognised: [] });
    expect(await tokensIn(recorder)).toEqual(trueTokens(expected));
    const bySession = mapValues(expected.tokensServedBySession ?? {}, (models) =>
      Object.values(models).reduce((sum, t) => sum + t.output, 0),
    );
    for (const [id, output] of Object.entries(bySession)) expect(await recorder.tokens('output', id)).toBe(output);

    for (const step of hookSteps(recorder, capture)) await step();
    expect(await tokensIn(recorder)).toEqual(trueTokens(expected));
    const calls = (await recorder.rows('calls')).filter((call) => call.counted);
    expect(countBy(calls, (call) => call.name)).toEqual(expected.toolCalls ?? expected.toolCallsByName);
    expect(await recorder.rows('agents')).toHaveLength(expected.subagents.length ?? expected.subagents);
    expect((await recorder.rows('sessions')).map(gapCountOf).filter(Boolean)).toEqual([]);
  });

  test(`${title}: order and repetition change nothing`, async () => {
    async function outcome(arrange) {
      await using recorder = await openRecorder();
      capture.copyTranscriptsTo(recorder.home);
      const files = [
        ...new Bun.Glob('.{claude,codex}/**').scanSync({ cwd: recorder.home, dot: true, absolute: true }),
      ].sort();
      // Writing a file again makes it look changed, so that it is really read again.
      const importStep = (path) => () =>
        recorder.import(recorder.write(path.slice(recorder.home.length), readFileSync(path)));
      const steps = [
        ...hookSteps(recorder, capture),
        ...files.filter((path) => !path.includes('tool-results')).map(importStep),
      ];
      for (const step of arrange(steps)) await step();
      await recorder.import();
      return await derived(recorder);
    }
    const hooksFirst = await outcome((steps) => steps);
    expect(hooksFirst.tokens).toEqual(trueTokens(expected));
    const property = fc.asyncProperty(fc.array(fc.nat(), { minLength: 200, maxLength: 200 }), async (ranks) => {
      const shuffled = (steps) =>
        [...steps, ...steps]
          .map((step, index) => [ranks[index % 200], step])
          .sort(([a], [b]) => a - b)
          .map(([, step]) => step);
      expect(await outcome(shuffled)).toEqual(hooksFirst);
    });
    await fc.assert(property, { seed: 20270102, numRuns: 2, endOnFailure: true });
  });
}

test('the archive replays to the facts that the import found, also when the replay is resumed', async () => {
  const found = [];
  await using recorder = await openRecorder({
    beforeCommit: (parcels) => found.push(...parcels.flatMap((parcel) => parcel.records)),
  });
  for (const capture of captures) capture.copyTranscriptsTo(recorder.home);
  await recorder.import();
  for (const session of await recorder.rows('sessions')) {
    const replayed = [];
    for (
      let position = replayStart();
      position.seq < session.next_seq;
      position = JSON.parse(JSON.stringify(position))
    ) {
      replayed.push(...(await replay(recorder.store, session, position).next()).value);
    }
    const own = found.filter((record) => record.sessionId === session.id);
    expect(replayed.map(({ record }) => record.facts)).toEqual(own.map((record) => record.facts));
  }
});

test('no wrong value in a line keeps its file out of the store', async () => {
  const property = fc.asyncProperty(wrongFields, async (edits) => {
    await using recorder = await openRecorder();
    for (const capture of captures) capture.copyTranscriptsTo(recorder.home);
    for (const file of new Bun.Glob('.{claude,codex}/**/*.jsonl').scanSync({ cwd: recorder.home, dot: true })) {
      const entries = Bun.JSONL.parse(readFileSync(`${recorder.home}/${file}`, 'utf8'));
      recorder.write(file, jsonLines(withWrongFields(entries, edits)));
    }
    const { failures, entries } = await recorder.import();
    expect(failures).toEqual([]);
    expect(entries).toBeGreaterThan(1000);
  });
  await fc.assert(property, { seed: 20270102, numRuns: 3, endOnFailure: true });
});
