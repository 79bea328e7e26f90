import { describe, expect, test } from 'bun:test';
import { mkdirSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { openRecorder } from '../../../test/support/recorder.ts';
import { until } from '../../../test/support/scratch.ts';
import { claudeSession, codexThread, jsonLines } from '../../../test/support/transcripts.ts';
import { countDamage, listDamage } from '../../store/sources.ts';
import { MAX_LINE_BYTES } from './lines.ts';

const APPEND = { flag: 'a' };
const a = claudeSession();
const prompts = (count, size = 10) => Array.from({ length: count }, (_, n) => a.prompt(`价格 ${n} `.padEnd(size, 'x')));
const archived = async (recorder, id = a.id) => (await recorder.items(id)).map((item) => JSON.parse(item.body));

describe('a file that changes', () => {
  test('is archived exactly, wherever its writes are cut', async () => {
    await using recorder = await openRecorder();
    const property = fc.asyncProperty(
      fc.array(fc.nat(), { maxLength: 8 }),
      fc.constantFrom('\n', '\r\n', '\n\n'),
      async (cuts, newline) => {
        const session = claudeSession();
        const entries = [
          { type: 'summary' },
          session.prompt('打开'),
          { type: 'new-kind' },
          { type: 'new-kind' },
          session.reply('m', {}),
        ];
        const bytes = Buffer.from(`\ufeff${entries.map((entry) => JSON.stringify(entry)).join(newline)}`);
        for (const cut of [...cuts.map((cut) => cut % bytes.length).sort((x, y) => x - y), bytes.length]) {
          await recorder.import(recorder.write(session.file, bytes.subarray(0, cut)));
        }
        expect(await archived(recorder, session.id)).toEqual(entries);
      },
    );
    await fc.assert(property, { seed: 20270102, numRuns: 25 });
    expect(recorder.warnings).toEqual([]);
  });

  test('is read only from its last stored line on', async () => {
    await using recorder = await openRecorder();
    const entries = prompts(50, 2000);
    await recorder.import(recorder.write(a.file, jsonLines(entries)));
    // Were the middle read again, this would show as damage.
    const spoiled = jsonLines(entries).replace(JSON.stringify(entries[25]), (line) => line.replace('{', '!'));
    expect(await recorder.import(recorder.write(a.file, spoiled + jsonLines(prompts(1))))).toMatchObject({
      entries: 1,
    });
    expect(recorder.warnings).toEqual([]);
  });

  test('gives no doubles when it shrinks, is rewritten, or has an older copy', async () => {
    await using recorder = await openRecorder();
    const entries = prompts(8);
    const versions = [
      [0, 1, 2, 3],
      [0, 1],
      [0, 1, 2, 3, 4],
      [3, 4, 5],
      [6, 0, 5],
      [6, 0, 5, 7],
    ];
    for (const version of versions)
      await recorder.import(recorder.write(a.file, jsonLines(version.map((n) => entries[n]))));
    await recorder.import(recorder.write('backup/old.jsonl', jsonLines(entries)));
    expect(await archived(recorder)).toEqual(entries);
  });

  test('is the same stream after it is moved and compressed', async () => {
    await using recorder = await openRecorder();
    const thread = codexThread();
    const entries = [...thread.opening(), ...thread.turn('One'), thread.count(10)];
    const path = recorder.write(thread.file, jsonLines(entries.slice(0, 3)));
    await recorder.import();
    renameSync(path, recorder.write('.codex/archived_sessions/moved.jsonl', ''));
    expect(await recorder.import()).toMatchObject({ files: 1, entries: 0 });
    recorder.write(`${thread.file}.zst`, Bun.zstdCompressSync(jsonLines(entries)));
    await recorder.import();
    expect(await archived(recorder, thread.id)).toEqual(entries);
  });

  test('does not grow the store when it is imported 100 times', async () => {
    await using recorder = await openRecorder();
    const text = jsonLines(prompts(20));
    await recorder.import(recorder.write(a.file, text));
    const tables = () => Promise.all(['blocks', 'messages', 'runs'].map(recorder.rows));
    const before = await tables();
    for (let round = 0; round < 100; round++) await recorder.import(recorder.write(a.file, text));
    expect(await tables()).toEqual(before);
    expect([...(await recorder.rows('sources')), ...(await recorder.rows('read_files'))]).toHaveLength(2);
    expect(await recorder.import()).toMatchObject({ filesFound: 1, files: 0 });
  });

  test('is followed, also in folders that appear later or again', async () => {
    await using recorder = await openRecorder();
    recorder.follower.watch();
    const has = (count) => until(async () => (await recorder.items(a.id)).length === count);
    const entries = prompts(3);
    recorder.write(a.file, jsonLines(entries.slice(0, 1)));
    await has(1);
    recorder.write(
      a.companion('subagents/agent-b.jsonl'),
      jsonLines([a.prompt('Look', { agentId: 'b', isSidechain: true })]),
    );
    recorder.write(a.file, jsonLines(entries.slice(1, 2)), APPEND);
    await has(3);
    rmSync(join(recorder.home, '.claude'), { recursive: true });
    recorder.write(a.file, jsonLines(entries));
    await has(4);
    await until(() => recorder.follower.backlog() === 0);
  });
});

test("a subagent's description that came before its lines is read with them", async () => {
  await using recorder = await openRecorder();
  await recorder.import(
    recorder.write(a.companion('subagents/agent-b.meta.json'), '\ufeff{\r\n"agentType": "Explore"}'),
  );
  const lines = jsonLines([a.prompt('Look', { agentId: 'b', isSidechain: true })]);
  await recorder.import(recorder.write(a.companion('subagents/agent-b.jsonl'), lines));
  expect(await recorder.rows('agents')).toMatchObject([{ id: 'b', type: 'Explore' }]);
});

describe('damage', () => {
  test('costs no other line, and is reported once with its place and without its text', async () => {
    await using recorder = await openRecorder();
    const entries = prompts(3);
    const [first, second, third] = entries.map((entry) => JSON.stringify(entry));
    const lines = [
      'private words',
      first,
      '',
      '[1]',
      `{"type":"user","cut off${second}`,
      `${'{"a":'.repeat(999)}1${'}'.repeat(999)}`,
      'x'.repeat(MAX_LINE_BYTES + 1),
      third,
    ];
    const file = recorder.write(a.file, lines.join('\n'));
    await recorder.import();
    recorder.write(a.file, `${lines.join('\n')}\n`);
    await recorder.import();
    expect(await archived(recorder)).toEqual(entries);
    expect(await listDamage(recorder.store, 1, 100)).toEqual([
      { file, line: 1, reason: 'not a JSON object' },
      { file, line: 4, reason: 'not a JSON object' },
      { file, line: 5, reason: 'not a JSON object' },
      { file, line: 6, reason: 'nested more than 200 levels deep' },
      { file, line: 7, reason: 'longer than 32 MB' },
    ]);
    expect(recorder.warnings).toHaveLength(5);
    expect(recorder.warnings[0]).toContain(`${file}:1`);
    expect(recorder.warnings.join()).not.toContain('private words');
  });

  test('is counted in full and listed in part', async () => {
    await using recorder = await openRecorder();
    await recorder.import(recorder.write(a.file, jsonLines(prompts(1)) + 'bad\n'.repeat(500)));
    expect([await countDamage(recorder.store, 1), recorder.warnings.length]).toEqual([500, 100]);
  });

  test("in a rollout's first line leaves its name to say whose it is", async () => {
    await using recorder = await openRecorder();
    const thread = codexThread();
    await recorder.import(recorder.write(thread.file, jsonLines([...thread.opening(), thread.count(10)]).slice(5)));
    expect(await recorder.tokens('input', thread.id)).toBe(10);
  });

  test('a broken archive, a link in a circle and a foreign file block no transcript', async () => {
    await using recorder = await openRecorder();
    recorder.write(a.file, jsonLines(prompts(1)));
    const broken = recorder.write('.codex/sessions/rollout.jsonl.zst', 'not zstd');
    const foreign = recorder.write('.codex/sessions/notes.jsonl', '{"a":1}\n');
    symlinkSync(join(recorder.home, '.codex'), join(recorder.home, '.codex/sessions/loop'));
    expect(await recorder.import()).toMatchObject({
      entries: 1,
      unrecognised: [foreign],
      failures: [{ file: broken }],
    });
  });

  test('a commit that fails loses nothing and blocks no other file', async () => {
    let hasFailed = false;
    let isFailing = true;
    await using recorder = await openRecorder({
      beforeCommit(parcels) {
        if (
          !isFailing ||
          !parcels.some(
            (parcel) => parcel.sessionId === a.id && parcel.records[0]?.item.at > Date.parse(entries[0].timestamp),
          )
        )
          return;
        hasFailed = true;
        throw new Error('The disk is full');
      },
    });
    const [entries, other] = [prompts(40, 30_000), claudeSession()];
    const file = recorder.write(a.file, jsonLines(entries));
    recorder.write(other.file, jsonLines([other.prompt('Hello')]));
    expect((await recorder.import()).failures).toEqual([{ file, reason: 'The disk is full' }]);
    expect([hasFailed, (await recorder.items(other.id)).length]).toEqual([true, 1]);
    isFailing = false;
    await recorder.import();
    expect(await archived(recorder)).toEqual(entries);
  });
});

test('transcripts joined into one file go to their own sessions', async () => {
  await using recorder = await openRecorder();
  const [b, first, second] = [claudeSession(), codexThread(), codexThread()];
  recorder.write(
    'old/claude.jsonl',
    jsonLines([a.reply('m1', { input_tokens: 1 }), b.reply('m2', { input_tokens: 2 })]),
  );
  recorder.write(
    'old/codex.jsonl',
    jsonLines([...first.opening(), first.count(4), ...second.opening(), second.count(4)]),
  );
  await recorder.import(join(recorder.home, 'old'));
  expect(await Promise.all([a, b, first, second].map(({ id }) => recorder.tokens('input', id)))).toEqual([1, 2, 4, 4]);
});

test('the newest session is read first', async () => {
  await using recorder = await openRecorder();
  const sessions = [claudeSession(), claudeSession(), claudeSession()];
  for (const [age, session] of sessions.entries()) {
    const path = recorder.write(session.file, jsonLines([session.prompt('Hello')]));
    utimesSync(path, 1000, [2000, 3000, 1000][age]);
  }
  await recorder.import();
  expect((await recorder.rows('sessions')).map((row) => row.id)).toEqual([1, 0, 2].map((n) => sessions[n].id));
});

test("a session's project is the folder that its lines name, and a repository's main folder where there is one", async () => {
  await using recorder = await openRecorder();
  mkdirSync(join(recorder.home, 'app/.git'), { recursive: true });
  const sessions = ['C:\\Users\\x\\my-app', join(recorder.home, 'app/src')].map((cwd) => claudeSession({ cwd }));
  for (const session of sessions)
    recorder.write(`.claude/projects/C--Users-x-my-app/${session.id}.jsonl`, jsonLines([session.prompt('Hi')]));
  await recorder.import();
  const keys = await Promise.all(sessions.map(async ({ id }) => (await recorder.session(id)).project_key));
  expect(keys).toEqual(['C:\\Users\\x\\my-app', join(recorder.home, 'app')].map(recorder.store.sealer.fingerprint));
});

describe('privacy', () => {
  const token = `ghp_${'aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz1a2'}`;

  function writeSession(recorder) {
    const queued = {
      type: 'queue-operation',
      sessionId: a.id,
      timestamp: '2026-12-01T09:00:00Z',
      content: 'private words',
    };
    const result = a.result('c', 'private words', { toolUseResult: { stdout: `\n${token}` } });
    recorder.write(a.file, jsonLines([queued, a.call('m1', { input_tokens: 5 }, 'c', 'private words'), result]));
    recorder.write(a.companion('tool-results/c.txt'), `private words ${token}`);
    const elsewhere = {
      ...a.reply('m2', { input_tokens: 2 }, 'private words', { agentId: 'b', isSidechain: true }),
      cwd: '/tmp',
    };
    recorder.write(a.companion('subagents/agent-b.jsonl'), jsonLines([elsewhere]));
    recorder.write(a.companion('subagents/agent-b.meta.json'), '{"description":"private words"}');
  }
  const allText = async (recorder) => (await recorder.items(a.id)).map((item) => item.body).join();

  test('secrets are redacted in lines and in saved outputs', async () => {
    await using recorder = await openRecorder();
    writeSession(recorder);
    await recorder.import();
    expect(await recorder.items(a.id)).toHaveLength(6);
    expect(await allText(recorder)).not.toContain(token);
  });

  test('a metadata-only project keeps its numbers and no content', async () => {
    await using recorder = await openRecorder();
    recorder.write('.hookline/config.toml', '[privacy]\nmetadata_only_projects = ["/work"]');
    writeSession(recorder);
    await recorder.import();
    expect([await recorder.tokens('input'), (await recorder.session(a.id)).call_count]).toEqual([7, 1]);
    expect(await allText(recorder)).not.toContain('private words');
  });

  test('an excluded project leaves nothing, until it is no longer excluded', async () => {
    await using recorder = await openRecorder();
    recorder.write('.hookline/config.toml', '[privacy]\nexcluded_projects = ["/work"]');
    await recorder.import(
      recorder.write(a.file, jsonLines([{ type: 'queue-operation', sessionId: a.id, content: 'private words' }])),
    );
    writeSession(recorder);
    await recorder.import();
    expect([await recorder.rows('sessions'), await recorder.rows('sources')]).toEqual([[], []]);
    recorder.write('.hookline/config.toml', '');
    await recorder.import();
    expect(await recorder.tokens('input')).toBe(7);
  });
});
