import { expect, test } from 'bun:test';
import { sql } from 'kysely';
import { allAnswers, everyTable, prompt, promptsIn, recordCaptures, withStore } from '../../support/care.ts';
import { filesHolding, startHookline } from '../../support/daemon.ts';
import { claudeSession, jsonLines } from '../../support/transcripts.ts';

const alter = (hookline, ...statements) =>
  withStore(hookline, async ({ db }) => {
    for (const statement of statements) await sql.raw(statement).execute(db);
  });
const rebuild = async (hookline) => JSON.parse(await hookline.hookline('rebuild', '--json'));

test('rebuild gives equal answers, and derives them from the archive', async () => {
  await using hookline = await startHookline();
  await recordCaptures(hookline);
  await hookline.graphql('mutation { compact }');
  const answers = await allAnswers(hookline);
  const { sessions } = await everyTable(hookline);
  await alter(hookline, 'delete from runs', 'delete from agents', 'delete from call_files', 'delete from labels');
  expect(await rebuild(hookline)).toEqual({ sessionCount: sessions.length, redactedItems: 0, failures: [] });
  expect(await allAnswers(hookline)).toEqual(answers);
  const stateOf = ({ id, state, state_reason, state_at, halted_at }) => [id, state, state_reason, state_at, halted_at];
  expect((await everyTable(hookline)).sessions.map(stateOf).sort()).toEqual(sessions.map(stateOf).sort());
});

test('a line that an older reader missed goes at the end of the Chat, and no other moves', async () => {
  await using hookline = await startHookline();
  for (const text of ['a', 'b', 'c']) await hookline.post(prompt('s', text, { prompt_id: text }));
  await promptsIn(hookline);
  await alter(
    hookline,
    'delete from messages where sequence = 2',
    'update messages set sequence = 2 where sequence = 3',
    'update sessions set message_count = 2',
  );
  await rebuild(hookline);
  await hookline.post(prompt('s', 'd', { prompt_id: 'd' }));
  const { chat } = (await hookline.graphql('{ session(id: "s") { chat { sequence content } } }')).session;
  expect(chat.map(({ sequence, content }) => sequence + content)).toEqual(['1a', '2c', '3b', '4d']);
});

test('rebuild applies a new redaction rule to the archive, the labels and the index', async () => {
  await using hookline = await startHookline();
  const session = claudeSession({ id: 's' });
  hookline.write(session.file, jsonLines([session.prompt('Use acme1234 here')]));
  await hookline.hookline('import');
  const call = { hook_event_name: 'PreToolUse', tool_name: 'Read', tool_input: { file_path: '/x/acme1234' } };
  await hookline.post({ session_id: 's', tool_use_id: 'c1', ...call });
  await hookline.graphql('mutation { compact }');
  const hits = async (query) => (await hookline.graphql(`{ search(query: "${query}") { snippet } }`)).search.length;
  expect(await hits('acme1234')).toBe(2);
  const { blocks } = await everyTable(hookline);

  hookline.write('.hookline/config.toml', "[privacy]\nredact = ['acme\\d+'\n");
  expect(await hookline.run(['hookline', 'rebuild'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('config.toml'),
  });
  hookline.write('.hookline/config.toml', "[privacy]\nredact = ['acme\\d+']\n");
  expect((await rebuild(hookline)).redactedItems).toBe(2);
  expect(JSON.stringify(await allAnswers(hookline))).not.toContain('acme1234');
  expect([await hits('acme1234'), await hits('here')]).toEqual([0, 1]);
  for (const { sealed } of blocks)
    expect(filesHolding(hookline.paths.root, Buffer.from(sealed.subarray(0, 24)))).toEqual([]);
  const { labels } = await everyTable(hookline);
  const texts = await withStore(hookline, ({ sealer }) =>
    labels.map((row) => sealer.open(`label 1 ${row.key}`, row.sealed)),
  );
  expect(texts.join()).toContain('/x/[REDACTED');
  expect(texts.join()).not.toContain('acme1234');
  expect((await rebuild(hookline)).redactedItems).toBe(0);
});
