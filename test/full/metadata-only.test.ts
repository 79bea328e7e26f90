import { expect, test } from 'bun:test';
import { captures } from '../support/captures.ts';
import { startHookline } from '../support/daemon.ts';
import { decryptedStore } from '../support/decrypted.ts';

test('with metadata_only, the real captures keep their numbers and none of their words', async () => {
  const kept = {};
  for (const metadata_only of [false, true]) {
    await using hookline = await startHookline({ config: `[privacy]\nmetadata_only = ${metadata_only}` });
    for (const capture of captures) {
      await Promise.all(
        capture.hooks(hookline.home).map((payload) => hookline.post(payload, { client: capture.client })),
      );
      capture.copyTranscriptsTo(hookline.home);
    }
    await hookline.hookline('import');
    const data = await hookline.graphql(
      '{ sessions { chat { content } } stats { totalSessions totalHooks totalToolCalls totalTokenUsage { inputTokens outputTokens } } }',
    );
    kept[metadata_only] = { ...data, text: (await decryptedStore(hookline)).join('\n') };
  }
  const phrases = kept.false.sessions.flatMap(({ chat }) =>
    chat.flatMap(({ content }) => content?.match(/[A-Za-z]+( [A-Za-z]+){2,}/)?.[0] ?? []),
  );
  expect(phrases.filter((phrase) => kept.false.text.includes(phrase)).length).toBeGreaterThan(50);
  expect(phrases.filter((phrase) => kept.true.text.includes(phrase))).toEqual([]);
  expect(kept.true.stats).toEqual(kept.false.stats);
});
