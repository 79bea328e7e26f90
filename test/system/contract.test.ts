import { afterAll, beforeAll, describe, expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { captures } from '../support/captures.ts';
import { openHookline, startHookline } from '../support/daemon.ts';

const TSC = join(import.meta.dir, '../../node_modules/.bin/tsc');
const CAPTURED = captures.flatMap(({ client, hooks }) => hooks().map((text) => ({ client, text })));
const SECRET = `ghp_${'aB3dE5fG7h'.repeat(4).slice(0, 36)}`;

const payload = (event, fields, session = 's1') => ({
  session_id: session,
  transcript_path: '/t.jsonl',
  cwd: '/shop',
  hook_event_name: event,
  ...fields,
});
const lines = (records) => records.map((record) => JSON.stringify(record)).join('\n');
const brief = ({ event, kind, field, renamedTo }) => [event, kind, field, renamedTo].filter(Boolean).join(' ');

async function reported(desk, ...args) {
  const { code, stdout, stderr } = await desk.run(['hookline', args[0], '--json', ...args.slice(1)]);
  return { code, stderr, ...JSON.parse(stdout) };
}

describe('with a log and no daemon', () => {
  const desk = openHookline();
  afterAll(() => desk[Symbol.asyncDispose]());
  desk.write('shop/captured.jsonl', CAPTURED.map(({ text }) => text).join('\n'));

  test('drift reports each mismatch between the documented fields and those of Claude Code 2.1.223', async () => {
    const call = { tool_name: 'Read', tool_input: {}, tool_use_id: 't1' };
    const documented = {
      PostToolUse: [...Object.keys(call), 'tool_output'],
      SessionEnd: ['end_reason'],
      InstructionsLoaded: { file_path: 'string', reason: 'string' },
      Stop: ['last_assistant_message?'],
      MessageDisplay: ['message_text', 'message_id'],
    };
    const arrived = [
      payload('PostToolUse', { ...call, tool_response: { text: `token ${SECRET}` }, duration_ms: 1 }),
      payload('PostToolUse', { ...call, tool_response: {}, duration_ms: 1 }),
      payload('SessionEnd', { reason: 'other' }),
      payload('InstructionsLoaded', { file_path: '/a', load_reason: 'session_start', memory_type: 'User' }),
      payload('Stop', { background_tasks: [], session_crons: [], stop_hook_active: false }),
      payload('MessageDisplay', {
        prompt_id: 'p',
        turn_id: 't',
        message_id: 'm',
        index: 0,
        final: true,
        delta: 'DONE',
      }),
    ];
    const records = arrived.map((each, index) => ({
      ts: String(1786060800467 - index),
      hook_arg: each.hook_event_name,
      payload: each,
    }));
    desk.write('shop/documented.json', JSON.stringify(documented));
    desk.write('shop/events.jsonl', `\uFEFF${lines(records).replaceAll('\n', '\r\n\r\n')}`);

    const { code, drift } = await reported(desk, 'drift', 'events.jsonl', '--fields', 'documented.json');
    expect(drift.map(brief)).toEqual([
      'InstructionsLoaded renamed reason load_reason',
      'InstructionsLoaded undocumented memory_type',
      'MessageDisplay renamed message_text delta',
      'MessageDisplay undocumented turn_id',
      'MessageDisplay undocumented index',
      'MessageDisplay undocumented final',
      'PostToolUse renamed tool_output tool_response',
      'PostToolUse undocumented duration_ms',
      'SessionEnd renamed end_reason reason',
      'Stop undocumented background_tasks',
      'Stop undocumented session_crons',
      'Stop undocumented stop_hook_active',
    ]);
    expect(code).toBe(1);
    expect(drift[6]).toMatchObject({
      count: 2,
      firstSeenAt: '2026-08-07T00:00:00.466Z',
      lastSeenAt: '2026-08-07T00:00:00.467Z',
    });
    expect(drift[6].example.tool_response.text).toStartWith('token [REDACTED');
    expect(await desk.hookline('drift', 'events.jsonl')).toBe('No drift in 6 payloads.\n');
  });

  test('drift finds nothing in the captures', async () => {
    expect(await reported(desk, 'drift', 'captured.jsonl')).toMatchObject({
      code: 0,
      payloads: CAPTURED.length,
      drift: [],
      gaps: [],
    });
  });

  test('only a missing or retyped field fails, and a damaged line is named', async () => {
    desk.write(
      'shop/mild.jsonl',
      `${lines([payload('SessionEnd', { reason: 'other', mood: 1 }), payload('Novel\u001b[2J')])}\n{"cut`,
    );
    const mild = await desk.run(['hookline', 'drift', 'mild.jsonl']);
    expect(mild).toMatchObject({ code: 0, stderr: 'hookline: mild.jsonl, line 3 is not valid JSON.\n' });
    expect(mild.stdout).toContain('mood (number) is undocumented');
    expect(mild.stdout).not.toContain('\u001b');

    const calls = [
      { tool_name: 'Read', tool_input: {}, tool_use_id: 'a' },
      { tool_name: 7, tool_input: {} },
    ];
    desk.write('shop/grave.jsonl', lines([payload('PostToolBatch', { tool_calls: calls })]));
    const grave = await reported(desk, 'drift', 'grave.jsonl');
    expect(grave.drift.map(brief)).toEqual([
      'PostToolBatch missing tool_calls[].tool_use_id',
      'PostToolBatch retyped tool_calls[].tool_name',
    ]);
    expect(grave.code).toBe(1);
  });

  test('the types compile, and every captured payload fits them and the schema', async () => {
    desk.write('shop/payloads.ts', await desk.hookline('types', 'captured.jsonl'));
    const values = CAPTURED.map(
      ({ client, text }) => `(${text}) satisfies ${client === 'codex' ? 'Codex' : 'ClaudeCode'}Payload;`,
    );
    const misuse =
      '// @ts-expect-error\nexport const wrong = (input: ClaudeCodePostToolUseInput) => input.tool_output;';
    const imports = "import type { ClaudeCodePayload, ClaudeCodePostToolUseInput, CodexPayload } from './payloads';";
    desk.write('shop/use.ts', [imports, ...values, misuse].join('\n'));
    expect(await desk.run([TSC, '--strict', '--noEmit', 'use.ts'])).toMatchObject({ code: 0, stdout: '' });

    const schema = z.fromJSONSchema(JSON.parse(await desk.hookline('types', 'captured.jsonl', '--json')));
    expect(CAPTURED.filter(({ text }) => !schema.safeParse(JSON.parse(text)).success)).toEqual([]);
    expect(schema.safeParse(payload('SessionEnd', { end_reason: 'other' })).success).toBe(false);
  });

  test('lint names the file, the line and the fix, and exits with 1', async () => {
    desk.write('shop/hook.sh', '#!/bin/sh\njq .tool_output\n');
    const { code, stdout } = await desk.run(['hookline', 'lint', 'hook.sh']);
    expect(stdout).toStartWith(
      `${desk.project}/hook.sh:2: no event carries tool_output [unknown-field]\n  Fix: Read tool_response.`,
    );
    expect(code).toBe(1);
  });

  test('replay shows the exit code, output, time and verdict for each sample', async () => {
    const hook = 'if grep -q force; then echo "not that" >&2; exit 2; fi; echo fine';
    const { code, runs } = await reported(desk, 'replay', '--samples', '--event', 'PreToolUse', '--', 'sh', '-c', hook);
    expect(runs).toMatchObject([
      { exitCode: 0, stdout: 'fine\n', effect: 'none', durationMs: expect.any(Number) },
      { exitCode: 2, stderr: 'not that\n', effect: 'block', verdict: 'Claude Code blocks it.' },
    ]);
    expect(code).toBe(0);
  });

  test('replay ends a hook that hangs, and tells what onFailure and async change', async () => {
    const replay = (...args) =>
      reported(desk, 'replay', '--samples', '-n', '1', '--client', 'codex', '--event', 'PreToolUse', ...args);
    expect(await replay('--timeout', '0.2', '--', 'sleep 600; true')).toMatchObject({
      code: 1,
      runs: [{ timedOut: true, effect: 'none' }],
    });
    expect(desk.processes()).toEqual([]);
    expect(await replay('--on-failure', 'block', '--', './gone', 'x')).toMatchObject({
      runs: [{ exitCode: 127, effect: 'block' }],
    });
    expect(await replay('--async', '--', 'echo no >&2; exit 2')).toMatchObject({
      code: 1,
      runs: [{ effect: 'none', ignored: {} }],
    });
  });

  test('replay gives a hook no longer than its client would', async () => {
    const replay = (...args) =>
      reported(desk, 'replay', '--samples', '--event', 'SessionEnd', ...args, '--', 'sleep 4');
    for (const args of [
      ['--client', 'claude-code'],
      ['--client', 'codex', '--timeout', '30'],
    ])
      expect(await replay(...args)).toMatchObject({ code: 1, runs: [{ timedOut: true }] });
  });
});

describe('with what was recorded', () => {
  let hookline;
  beforeAll(async () => {
    hookline = await startHookline({ config: '[privacy]\nmetadata_only_projects = ["/private"]' });
    await Promise.all(CAPTURED.map(({ client, text }) => hookline.post(text, { client })));
  });
  afterAll(() => hookline[Symbol.asyncDispose]());
  const post = (version, at, body) =>
    hookline.post(body, { at, headers: { 'x-hookline-origin': encodeURIComponent(JSON.stringify({ version })) } });

  test('the captures give no drift, and the same types as their log', async () => {
    expect(await reported(hookline, 'drift')).toMatchObject({ code: 0, payloads: CAPTURED.length, drift: [] });
    hookline.write('shop/captured.jsonl', CAPTURED.map(({ text }) => text).join('\n'));
    const sorted = async (...args) => (await hookline.hookline('types', ...args)).split('\n').sort();
    expect(await sorted()).toEqual(await sorted('captured.jsonl'));
  });

  test('payloads that Hookline cut down or put together are no drift', async () => {
    await hookline.post({ ...payload('UserPromptSubmit', { prompt: 'hello' }, 'private'), cwd: '/private' });
    await hookline.graphql('mutation { recordHook(input: { sessionId: "made", eventType: Stop }) { id } }');
    expect(await hookline.graphql('{ drift { message } }')).toEqual({ drift: [] });
  });

  test('replay sends recorded payloads, each with the verdict of its own client', async () => {
    const { runs } = await reported(hookline, 'replay', '--event', 'Interrupt', '--', 'cat >&2');
    expect(runs.map(({ client }) => client).sort()).toEqual(['claude-code', 'claude-code', 'codex']);
    for (const run of runs) expect(JSON.parse(run.stderr)).toEqual(run.payload);
  });

  test('drift is told apart by version, compared, and kept sealed', async () => {
    const day = Date.UTC(2026, 7, 7);
    await post('9.0.0', day, payload('SessionEnd', { reason: 'other' }));
    for (const hours of [2, 1])
      await post('9.1.0', day + hours * 3_600_000, payload('SessionEnd', { closing_reason: SECRET }));

    const found = {
      version: '9.1.0',
      field: 'reason',
      renamedTo: 'closing_reason',
      count: 2,
      firstSeenAt: '2026-08-07T01:00:00.000Z',
      lastSeenAt: '2026-08-07T02:00:00.000Z',
    };
    expect(await reported(hookline, 'drift')).toMatchObject({ code: 1, drift: [found] });
    expect(await reported(hookline, 'drift', '--compare', '9.0.0', '9.1.0')).toMatchObject({ drift: [found] });
    const { all, fresh, driftBetween } =
      await hookline.graphql(`{ all: drift { kind example } fresh: drift(since: "2026-08-08") { kind }
      driftBetween(from: "9.1.0", to: "9.0.0") { field renamedTo } }`);
    expect(all).toEqual([{ kind: 'RENAMED', example: expect.stringContaining('[REDACTED') }]);
    expect(fresh).toEqual([]);
    expect(driftBetween).toEqual([{ field: 'closing_reason', renamedTo: 'reason' }]);
    for (const file of new Bun.Glob('data/**').scanSync({ cwd: hookline.paths.root, absolute: true }))
      expect(readFileSync(file).includes('closing_reason')).toBe(false);
  });

  test('doctor warns of new drift only', async () => {
    const verdicts = async () => (await reported(hookline, 'doctor')).findings.filter(({ check }) => check === 'drift');
    expect(await verdicts()).toMatchObject([{ status: 'ok' }]);
    await hookline.post(payload('SessionEnd', { reason: 7 }));
    expect(await verdicts()).toMatchObject([
      { status: 'warning', message: expect.stringContaining('reason has another type') },
    ]);
  });

  test('payloads with ever new keys are all stored, and their shapes are bounded', async () => {
    for (let round = 0; round < 11; round++) {
      const hooks = Array.from({ length: 100 }, (_, index) => `k${round}_${index}`).map((key) => ({
        key,
        at: Date.now(),
        client: 'codex',
        version: '9.9.9',
        payload: JSON.stringify(payload('Flood', { [key]: 1 }, 'flood')),
      }));
      expect(
        await hookline.graphql('mutation ($hooks: [LoggedHook!]!) { importHooks(hooks: $hooks) }', { hooks }),
      ).toEqual({ importHooks: 100 });
    }
    const { drift, gaps } = await reported(hookline, 'drift', '--client', 'codex');
    expect(drift).toMatchObject([{ kind: 'unknown_event', count: 1000 }]);
    expect(gaps).toEqual([expect.stringContaining('100 payloads were left out')]);
  });
});

describe('importing a hook log', () => {
  const prompt = (text) => payload('UserPromptSubmit', { prompt: text });
  const HOOKS = '{ hooks(sort: { direction: ASC }) { prompt recordedAt client } }';

  test('orders records by ts, stores nothing twice, and names damaged lines', async () => {
    await using hookline = await startHookline();
    const records = [
      { ts: '1786060800468', hook_arg: 'UserPromptSubmit', payload: prompt('third') },
      { ts: 1786060800, payload: prompt('first') },
      { ts: '2026-08-07T00:00:00.2Z', payload: prompt(`second ${SECRET}`) },
      { ts: 1786060801, payload: { hook_event_name: 'Stop' } },
    ];
    hookline.write('shop/events.jsonl', `\uFEFF${lines(records).replaceAll('\n', '\r\n\r\n')}`);
    const damage = [expect.stringContaining("line 7 cannot be stored. The payload's session_id")];
    expect(await reported(hookline, 'import', 'events.jsonl')).toMatchObject({
      code: 0,
      hookLogs: [{ events: 3, stored: 3, damage }],
    });
    expect((await hookline.graphql('{ search(query: "third") { snippet } }')).search).toHaveLength(1);
    expect((await reported(hookline, 'import', 'events.jsonl')).hookLogs).toMatchObject([{ events: 3, stored: 0 }]);
    expect((await hookline.graphql(HOOKS)).hooks).toMatchObject([
      { prompt: 'first', recordedAt: '2026-08-07T00:00:00.000Z' },
      { prompt: expect.stringContaining('second [REDACTED'), recordedAt: '2026-08-07T00:00:00.200Z' },
      { prompt: 'third', recordedAt: '2026-08-07T00:00:00.468Z' },
    ]);
  });

  test('keeps equal bare payloads apart, and takes only the new end of a log that grew', async () => {
    await using hookline = await startHookline();
    const log = [prompt('again'), prompt('again'), { ...prompt('other'), session_id: 's2', turn_id: 't' }];
    hookline.write('shop/bare.jsonl', lines(log));
    expect(await hookline.hookline('import', 'bare.jsonl')).toContain('3 hook events, 3 new.');
    hookline.write('shop/grown.jsonl', lines([...log, prompt('again')]));
    expect(await hookline.hookline('import', 'grown.jsonl')).toContain('4 hook events, 1 new.');
    const { hooks } = await hookline.graphql(HOOKS);
    expect(hooks.map(({ prompt }) => prompt)).toEqual(['again', 'again', 'other', 'again']);
    expect(hooks[2].client).toBe('codex');
  });
});
