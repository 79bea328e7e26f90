import { expect, test } from 'bun:test';
import { sql } from 'kysely';
import { openEngine, storeAddress } from '../../src/store/open-engine.ts';
import { captures } from '../support/captures.ts';
import { startHookline } from '../support/daemon.ts';
import { prose } from '../support/prose.ts';
import { until } from '../support/scratch.ts';
import { searchOn } from '../support/search.ts';
import { claudeSession, jsonLines } from '../support/transcripts.ts';

async function rowsOf({ paths, env }, query) {
  const engine = await openEngine(storeAddress(paths, env));
  return (await query.execute(engine.db).finally(engine.close)).rows;
}

test('a 1 MB result from hook and transcript is found once, and is repacked unasked', async () => {
  await using hookline = await startHookline();
  const stdout = `${prose(1_000_000)} quokka`;
  const session = claudeSession({ start: new Date(Date.now() - 2000).toISOString() });
  const call = { tool_name: 'Bash', tool_use_id: 'call-1', tool_input: { command: 'ls' } };
  await hookline.post({ session_id: session.id, hook_event_name: 'PostToolUse', ...call, tool_response: { stdout } });
  const lines = [
    session.call('m1', {}, 'call-1'),
    session.result('call-1', stdout),
    session.reply('m2', {}, 'A wombat.'),
  ];
  hookline.write(session.file, jsonLines(lines));
  await hookline.hookline('import');
  expect(await searchOn(hookline, 'quokka')).toMatchObject([{ callId: 'call-1', hook: { eventName: 'PostToolUse' } }]);
  expect(await searchOn(hookline, 'wombat')).toMatchObject([{ hook: null }]);

  await hookline.post({ session_id: session.id, hook_event_name: 'Stop', last_assistant_message: 'A wombat.' });
  expect(await searchOn(hookline, 'wombat')).toMatchObject([{ hook: { eventName: 'Stop' } }]);

  const stored = async () =>
    (await rowsOf(hookline, sql`select sum(length(sealed)) as bytes, sum(loose) as loose from blocks`))[0];
  await until(async () => (await stored()).loose === 0);
  expect((await stored()).bytes).toBeLessThan(1.2 * Bun.zstdCompressSync(Buffer.from(stdout)).length);
  expect(await searchOn(hookline, 'quokka')).toHaveLength(1);
});

test.each(['hooks', 'transcripts'])(
  'with the %s first, each line of the captured sessions is one result',
  async (first) => {
    await using hookline = await startHookline();
    const sources = {
      async hooks() {
        for (const { client, hooks } of captures)
          for (const payload of hooks(hookline.home)) await hookline.post(payload, { client });
      },
      async transcripts() {
        for (const capture of captures) capture.copyTranscriptsTo(hookline.home);
        await hookline.hookline('import');
      },
    };
    await sources[first]();
    await sources[first === 'hooks' ? 'transcripts' : 'hooks']();

    const hits = await searchOn(hookline, '\\S', {}, 'REGEX');
    const lines = new Set(hits.map(({ sessionId, sequence }) => `${sessionId} ${sequence}`));
    expect(hits.filter(({ sequence }) => sequence === null)).toEqual([]);
    expect(lines.size).toBe(hits.length);
    const spoken = await rowsOf(
      hookline,
      sql`select id || ' ' || sequence as line from messages join sessions on sid = session where text_key is not null`,
    );
    expect(spoken.filter(({ line }) => !lines.has(line))).toEqual([]);
    expect(lines.size).toBeGreaterThan(100);
  },
);
