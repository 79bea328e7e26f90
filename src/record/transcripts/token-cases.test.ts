import { describe, expect, test } from 'bun:test';
import { openRecorder } from '../../../test/support/recorder.ts';
import { claudeSession, codexThread, jsonLines } from '../../../test/support/transcripts.ts';

/** Imports the files one by one in both orders, and checks each result. */
async function inEitherOrder(files, check) {
  for (const order of files.length > 1 ? [files, files.toReversed()] : [files]) {
    await using recorder = await openRecorder();
    for (const [file, entries] of order) await recorder.import(recorder.write(file, jsonLines(entries)));
    await check(recorder);
  }
}

const counted = async (recorder, table) => (await recorder.rows(table)).filter((row) => row.counted);

describe('Claude Code', () => {
  const a = claudeSession();

  test('lines of one message are one response, with its final count', () =>
    inEitherOrder([[a.file, [9, 9, 159].map((output_tokens) => a.reply('m', { output_tokens }))]], async (recorder) => {
      expect(await counted(recorder, 'responses')).toMatchObject([{ output: 159 }]);
    }));

  test('two calls in one message with no request id are two calls and one usage', () =>
    inEitherOrder(
      [[a.file, ['c1', 'c2'].map((call) => a.call('m', { input_tokens: 100 }, call))]],
      async (recorder) => {
        expect(await counted(recorder, 'calls')).toHaveLength(2);
        expect(await recorder.tokens('input')).toBe(100);
      },
    ));

  const main = a.reply('m1', { input_tokens: 100 });
  const inAgent = a.reply('m2', { input_tokens: 50 }, 'Found.', { isSidechain: true, agentId: 'a' });
  const progress = a.line('progress', {
    data: { type: 'agent_progress', agentId: 'a', message: { type: 'assistant', message: inAgent.message } },
  });
  const agentFile = [a.companion('subagents/agent-a.jsonl'), [inAgent]];

  test.each([
    ['its own file', [[a.file, [main]], agentFile]],
    ['progress lines only', [[a.file, [main, progress, progress]]]],
    ['both', [[a.file, [main, progress]], agentFile]],
  ])("a subagent's response in %s counts once, as the subagent's", (_, files) =>
    inEitherOrder(files, async (recorder) => {
      expect(await recorder.tokens('input', a.id)).toBe(150);
      expect((await counted(recorder, 'responses')).filter((row) => row.agent === 'a')).toMatchObject([{ input: 50 }]);
    }),
  );

  const b = claudeSession({ start: '2026-12-02T10:00:00Z' });
  const history = [a.prompt('First'), a.call('m1', { input_tokens: 100 }, 'c1'), a.result('c1', 'ok')];

  test.each([
    [
      'name their origin',
      (line) => ({ ...line, sessionId: b.id, ...(line.type === 'assistant' && { requestSessionId: a.id }) }),
    ],
    ['keep their session id', (line) => line],
    ['have no mark', (line) => ({ ...line, sessionId: b.id })],
  ])('a fork whose copied lines %s is linked, and they count for the original', (_, copy) => {
    const fork = [...history.map(copy), b.prompt('Second'), b.reply('m2', { input_tokens: 7 })];
    return inEitherOrder(
      [
        [a.file, history],
        [b.file, fork],
      ],
      async (recorder) => {
        expect([await recorder.tokens('input', a.id), await recorder.tokens('input', b.id)]).toEqual([100, 7]);
        expect(await recorder.session(a.id)).toMatchObject({ parent_id: null, call_count: 1 });
        expect(await recorder.session(b.id)).toMatchObject({ parent_id: a.id, call_count: 0 });
      },
    );
  });

  test('what cost-state shows beyond the lines counts once, and a fork does not inherit it', () => {
    const total = (session, inputTokens) => ({
      type: 'cost-state',
      sessionId: session.id,
      modelUsage: { 'claude-opus-4-5[1m]': { inputTokens } },
    });
    const copied = { ...main, sessionId: b.id, requestSessionId: a.id };
    const files = [
      [a.file, [main, total(a, 155)]],
      agentFile,
      [b.file, [copied, b.reply('m3', { input_tokens: 7 }), total(b, 162)]],
    ];
    return inEitherOrder(files, async (recorder) => {
      expect([await recorder.tokens('input', a.id), await recorder.tokens('input', b.id)]).toEqual([155, 7]);
    });
  });
});

describe.each([
  ['with', true],
  ['without', false],
])('old Codex, %s turn ids', (_, hasTurns) => {
  const turn = (thread, prompt) => (hasTurns ? thread.turn(prompt) : []);
  const parent = codexThread();
  const history = [...parent.opening(), ...turn(parent, 'First'), parent.count(100), parent.count(250)];
  const spawnedBy = (thread, depth) => ({
    source: { subagent: { thread_spawn: { parent_thread_id: thread.id, depth } } },
  });

  function child(header, start = '2026-12-01T11:00:00Z') {
    const thread = codexThread({ forked_from_id: parent.id, start, ...header });
    const entries = [thread.opening()[0], ...thread.replay(history), ...turn(thread, 'More'), thread.count(300, 50)];
    return { id: thread.id, file: [thread.file, entries] };
  }

  test("a fork's replay of its parent's totals counts for the parent", () => {
    const fork = child();
    return inEitherOrder([[parent.file, history], fork.file], async (recorder) => {
      expect([await recorder.tokens('input', parent.id), await recorder.tokens('input', fork.id)]).toEqual([250, 50]);
      expect(await recorder.session(fork.id)).toMatchObject({ parent_id: parent.id });
    });
  });

  test('two subagents that replay the same parent add only their own', () => {
    const agents = ['11', '12'].map((hour) => child(spawnedBy(parent, 1), `2026-12-01T${hour}:00:00Z`).file);
    return inEitherOrder([[parent.file, history], ...agents], async (recorder) => {
      expect(await recorder.tokens('input', parent.id)).toBe(350);
      expect((await counted(recorder, 'responses')).filter((row) => row.agent).map((row) => row.input)).toEqual([
        50, 50,
      ]);
    });
  });

  test('a repeated total or an empty count adds nothing', () => {
    const idle = [parent.count(250, 150), parent.line('event_msg', { type: 'token_count', info: null })];
    return inEitherOrder([[parent.file, [...history, ...idle]]], async (recorder) => {
      expect(await recorder.tokens('input')).toBe(250);
    });
  });

  test("a subagent's subagent belongs to the root session", async () => {
    await using recorder = await openRecorder();
    const first = codexThread(spawnedBy(parent, 1));
    const second = codexThread(spawnedBy(first, 2));
    for (const thread of [first, second])
      recorder.write(
        thread.file,
        jsonLines([...thread.opening(), ...turn(thread, 'Go'), thread.count(thread === first ? 8 : 12)]),
      );
    await recorder.import();
    expect(await recorder.rows('sessions')).toMatchObject([{ id: parent.id }]);
    expect((await recorder.rows('agents')).find((agent) => agent.id === second.id).parent_id).toBe(first.id);
    expect(await recorder.tokens('input')).toBe(20);
  });
});
