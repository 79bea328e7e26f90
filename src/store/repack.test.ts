import { expect, test } from 'bun:test';
import { prose } from '../../test/support/prose.ts';
import { openRecorder } from '../../test/support/recorder.ts';
import { claudeSession, jsonLines } from '../../test/support/transcripts.ts';
import { copyOf } from './block-format.ts';
import { looseSessions, repackSession } from './repack.ts';

const START = Date.parse('2026-12-01T10:00:00Z');
const USAGE = { input_tokens: 1, output_tokens: 1 };

async function repackAll(store, report = (message) => expect.unreachable(message)) {
  for (const session of await looseSessions(store)) await Array.fromAsync(repackSession(store, session, report));
}
const storedBytes = async (recorder) =>
  (await recorder.rows('blocks')).reduce((sum, block) => sum + block.sealed.length, 0);
const itemsOf = async (recorder, id) => (await recorder.items(id)).map(copyOf);

/** Each output comes by hook, and then all of them by transcript. */
async function recordTwice(recorder, outputs, hooksFrom = START) {
  const session = claudeSession();
  const lines = [];
  for (const [index, stdout] of outputs.entries()) {
    const call = {
      session_id: session.id,
      tool_name: 'Bash',
      tool_use_id: `call-${index}`,
      tool_input: { command: 'ls' },
    };
    const payload = { ...call, hook_event_name: 'PostToolUse', tool_response: { stdout } };
    await recorder.hook(JSON.stringify(payload), { at: hooksFrom + 2000 * (index + 1) });
    lines.push(
      session.call(`m${index}`, USAGE, call.tool_use_id),
      session.result(call.tool_use_id, stdout, { toolUseResult: { stdout } }),
    );
  }
  await recorder.import(recorder.write(session.file, jsonLines(lines)));
  return session.id;
}
const oneCopyOf = (outputs) => Bun.zstdCompressSync(Buffer.from(outputs.join(''))).length;

test.each([
  ['a 1 MB result', [prose(300, 1), prose(1_000_000, 2), prose(300, 3)], START],
  ['a 1 MB result whose hook is dated a day later', [prose(1_000_000, 2), prose(300, 3)], START + 86_400_000],
  ['a long session of small results', Array.from({ length: 300 }, (_, seed) => prose(6000, seed)), START],
])('%s takes about the space of one copy, and every item stays as it was', async (_, outputs, hooksFrom) => {
  await using recorder = await openRecorder();
  const id = await recordTwice(recorder, outputs, hooksFrom);
  const before = await itemsOf(recorder, id);
  expect(await storedBytes(recorder)).toBeGreaterThan(1.8 * oneCopyOf(outputs));

  await repackAll(recorder.store);
  expect(await storedBytes(recorder)).toBeLessThan(1.5 * oneCopyOf(outputs));
  expect(await itemsOf(recorder, id)).toEqual(before);
  expect(await looseSessions(recorder.store)).toEqual([]);
});

test('a session that pauses often does not end up in small blocks', async () => {
  await using recorder = await openRecorder();
  for (let turn = 0; turn < 40; turn++) {
    const payload = { session_id: 's', hook_event_name: 'UserPromptSubmit', prompt: prose(1000, turn) };
    await recorder.hook(JSON.stringify(payload), { at: START + turn * 60_000 });
    await repackAll(recorder.store);
  }
  expect(await recorder.rows('blocks')).toHaveLength(1);
  expect(await recorder.items('s')).toHaveLength(40);
});

test('a damaged block is reported once and kept, and its neighbours are repacked', async () => {
  await using recorder = await openRecorder();
  await recordTwice(recorder, ['a', 'b', 'c']);
  const [{ id }] = await recorder.rows('blocks');
  await recorder.store.db
    .updateTable('blocks')
    .set({ sealed: Buffer.alloc(60) })
    .where('id', '=', id)
    .execute();
  const reports = [];
  for (const _ of [1, 2]) await repackAll(recorder.store, (message) => reports.push(message));
  expect(reports).toEqual([expect.stringContaining(`Block ${id}`)]);
  expect((await recorder.rows('blocks')).map((block) => block.id === id)).toEqual([true, false]);
});

test('a failed swap changes nothing, and of two at once only one takes effect', async () => {
  await using recorder = await openRecorder();
  const { store } = recorder;
  const id = await recordTwice(recorder, ['a', 'b', 'c']);
  const [items, blocks] = [await itemsOf(recorder, id), await recorder.rows('blocks')];
  const put = () => Promise.reject(new Error('disk full'));
  const failing = { ...store, transact: (work) => store.transact((tx) => work({ ...tx, put })) };
  await expect(repackAll(failing)).rejects.toThrow('disk full');
  expect(await recorder.rows('blocks')).toEqual(blocks);

  await Promise.all([repackAll(store), repackAll(store)]);
  expect(await itemsOf(recorder, id)).toEqual(items);
  expect((await recorder.session(id)).loose_bytes).toBe(0);
});
