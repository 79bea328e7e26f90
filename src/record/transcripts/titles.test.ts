import { expect, test } from 'bun:test';
import { openRecorder } from '../../../test/support/recorder.ts';
import { codexThread, jsonLines } from '../../../test/support/transcripts.ts';
import { openDetails, titleIn } from '../../store/session-details.ts';

test("a subagent's task names its session until the session has a prompt of its own", async () => {
  await using recorder = await openRecorder();
  const parent = codexThread({ start: '2026-12-01T12:00:00Z' });
  const reviewer = codexThread({ parent_thread_id: parent.id, source: { subagent: 'review' } });
  async function titleAfter(thread, prompt) {
    await recorder.import(recorder.write(thread.file, jsonLines([...thread.opening(), ...thread.turn(prompt)])));
    return titleIn(openDetails(recorder.store.sealer, await recorder.session(parent.id)));
  }
  expect(await titleAfter(reviewer, 'Review the branch')).toBe('Review the branch');
  expect(await titleAfter(parent, 'Fix the cart')).toBe('Fix the cart');
});
