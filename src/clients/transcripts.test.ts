import { describe, expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as fc from 'fast-check';
import { withWrongFields, wrongFields } from '../../test/support/wrong-fields.ts';
import { CLIENT_NAMES } from '../model/client.ts';
import { digestOf } from '../model/fact.ts';
import { timeOfEntry } from '../model/transcript.ts';
import { messageOfEntry, partsOfEntry, readEntry, transcriptFiles } from './transcripts.ts';

const SEEDED = { seed: 20270102, numRuns: 150 };
const MAIN = { sessionId: 's', name: 'main' };

function capturedStreams(client) {
  const cwd = join(import.meta.dir, '../../test/fixtures/captures', client);
  return [...new Bun.Glob('*/home/**/*.jsonl{,.record}').scanSync({ cwd, dot: true, absolute: true })]
    .sort()
    .map((path) => {
      const entries = readFileSync(path, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      return {
        entries,
        stream: entries.map((entry) => transcriptFiles[client].streamOf(entry, basename(path))).find(Boolean),
      };
    });
}

const factsOf = (client, entries, stream = MAIN, state = {}) =>
  entries.flatMap((entry) => readEntry(client, stream, state, entry, timeOfEntry(entry) ?? 1).facts);
const ofKind = (facts, kind) => facts.filter((fact) => fact.kind === kind);

function expectSound(client, entry, facts) {
  const parts = partsOfEntry(client, entry);
  const partFor = (role, callId) => parts.find((part) => part.role === role && part.callId === callId);
  for (const fact of facts) {
    if (fact.kind === 'message') expect(digestOf(partFor(fact.role).content)).toBe(fact.digest);
    if (fact.hasInput) expect(partFor('tool_call', fact.callId)).toBeDefined();
    if (fact.output) expect(partFor('tool_result', fact.callId)).toBeDefined();
    for (const count of Object.values(fact.tokens ?? {})) expect(Number.isSafeInteger(count) && count >= 0).toBe(true);
    for (const id of ['callId', 'agentId', 'runId', 'responseId', 'model', 'name', 'cwd', 'title'])
      expect(['string', 'undefined']).toContain(typeof fact[id]);
  }
}

describe.each(CLIENT_NAMES)('the %s reader', (client) => {
  const streams = capturedStreams(client);

  test('promises only content that the entry has as a part', () => {
    expect(streams.length).toBeGreaterThan(8);
    for (const { stream, entries } of streams) {
      const state = {};
      for (const entry of entries) expectSound(client, entry, factsOf(client, [entry], stream, state));
    }
  });

  test('gives the same facts when it is stopped anywhere and resumed from saved state', () => {
    const property = fc.property(fc.constantFrom(...streams), fc.nat(), ({ stream, entries }, pick) => {
      const [cut, state] = [pick % entries.length, {}];
      const before = factsOf(client, entries.slice(0, cut), stream, state);
      const after = factsOf(client, entries.slice(cut), stream, JSON.parse(JSON.stringify(state)));
      expect([...before, ...after]).toEqual(factsOf(client, entries, stream));
    });
    fc.assert(property, SEEDED);
  });

  test('stays sound when fields anywhere have the wrong type', () => {
    const property = fc.property(fc.constantFrom(...streams), wrongFields, ({ stream, entries }, edits) => {
      const broken = withWrongFields(entries, edits);
      const state = {};
      for (const entry of broken) {
        expectSound(client, entry, factsOf(client, [entry], stream, state));
        expect(typeof messageOfEntry(client, entry).type).toBe('string');
      }
    });
    fc.assert(property, SEEDED);
  });
});

describe('older Claude Code transcripts', () => {
  let clock = 0;
  const line = (type, content, more = {}) => ({
    type,
    uuid: `u${++clock}`,
    timestamp: new Date(clock * 1000).toISOString(),
    message: { id: `m${clock}`, content, model: 'claude', usage: { output_tokens: 1 } },
    ...more,
  });

  test('a run with no stop reason ends at its last reply', () => {
    const reply = line('assistant', 'Done.');
    const runs = ofKind(factsOf('claude-code', [line('user', 'One'), reply, line('user', 'Two')]), 'run');
    expect(runs[1]).toEqual({ kind: 'run', runId: runs[0].runId, outcome: 'completed', endedAt: timeOfEntry(reply) });
  });

  test('subagents written into the main file are told apart by their chains', () => {
    const [a, b] = [line('user', 'A', { isSidechain: true }), line('user', 'B', { isSidechain: true })];
    const replies = [a, b].map(({ uuid }) => line('assistant', 'Ok', { isSidechain: true, parentUuid: uuid }));
    const facts = factsOf('claude-code', [a, b, ...replies, line('assistant', 'Both are back.')]);
    expect(ofKind(facts, 'response').map((fact) => fact.agentId)).toEqual([a.uuid, b.uuid, undefined]);
    expect(ofKind(facts, 'run')).toEqual([]);
    expect(facts.filter((fact) => fact.state === 'ended')).toHaveLength(2);
  });

  test('a line written twice is one message, and the same words said twice are two', () => {
    const reply = line('assistant', 'Ok');
    const facts = factsOf('claude-code', [reply, reply, line('assistant', 'Ok')]);
    expect(ofKind(facts, 'message').map((fact) => fact.repeat)).toEqual([0, 0, 1]);
  });

  test('state stays small however long the run', () => {
    const state = {};
    factsOf(
      'claude-code',
      Array.from({ length: 5000 }, (_, n) => line('assistant', `Step ${n}`)),
      MAIN,
      state,
    );
    expect(JSON.stringify(state).length).toBeLessThan(10_000);
  });
});

describe('older Codex rollouts', () => {
  test('the earliest have no envelope, and name their folder in a message', () => {
    const said = (text) => ({ type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
    const entries = [
      { id: 's', timestamp: '2025-06-01T10:00:00Z', instructions: null },
      said('<environment_context><cwd>/work</cwd></environment_context>'),
      said('List it'),
      { type: 'function_call', name: 'shell', call_id: 'c', arguments: '{"command":["bash","-lc","ls nowhere"]}' },
      { type: 'function_call_output', call_id: 'c', output: '{"output":"no such file","metadata":{"exit_code":2}}' },
    ];
    const facts = factsOf('codex', entries);
    expect(transcriptFiles.codex.streamOf(entries[0], 'any.jsonl')).toEqual(MAIN);
    expect(ofKind(facts, 'session')).toEqual([{ kind: 'session', cwd: '/work' }]);
    expect(ofKind(facts, 'call')).toMatchObject([{ name: 'Bash' }, { outcome: 'failed', exitCode: 2 }]);
    expect(entries.flatMap((entry) => partsOfEntry('codex', entry)).map((part) => part.content)).toEqual([
      'List it',
      { command: 'ls nowhere' },
      'no such file',
    ]);
  });
});
