import { expect, test } from 'bun:test';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { captureNamed, captures } from '../support/captures.ts';
import { openHookline, startHookline } from '../support/daemon.ts';
import { until } from '../support/scratch.ts';
import { claudeSession, jsonLines } from '../support/transcripts.ts';

const found = async (hookline, words) => (await hookline.graphql(`{ search(query: "${words}") { snippet } }`)).search;
const status = async (hookline) => JSON.parse(await hookline.hookline('status'));

test("after an import, no answer needs the clients' folders", async () => {
  await using hookline = openHookline();
  for (const capture of captures) capture.copyTranscriptsTo(hookline.home);
  expect(await hookline.hookline('import')).toMatch(/^\d+ files imported and searchable\. Hookline holds 19 sessions/);
  const everything = () =>
    hookline.graphql(`{
      sessions {
        id cwd model gitBranch parentId prompts editedFiles costUsd tokenUsage { inputTokens outputTokens }
        toolCalls { id name outcome input output }
        transcript { raw } subagents { id agentType description transcript { raw } }
      }
      projects { path transcriptCount sessionCount }
      stats { totalToolCalls }
      search(query: "cart") { snippet }
      saved: search(query: "7999") { snippet }
    }`);
  const before = await everything();
  expect(before.projects).toEqual([{ path: hookline.project, transcriptCount: 19, sessionCount: 19 }]);
  // Only the saved output has the end of that command's text.
  expect(before.saved).toHaveLength(1);

  await hookline.hookline('down');
  for (const folder of ['.claude', '.codex']) rmSync(join(hookline.home, folder), { recursive: true });
  await hookline.hookline('import');
  expect(await everything()).toEqual(before);
});

test('transcripts are read in one shape for both clients, with their subagents', async () => {
  await using hookline = openHookline();
  for (const title of ['claude-code/subagents', 'codex/subagents'])
    captureNamed(title).copyTranscriptsTo(hookline.home);
  await hookline.hookline('import');
  const { sessions } = await hookline.graphql(`{ sessions { id client
    transcript { type role content raw isSidechain tokenUsage { outputTokens } contentBlocks {
      __typename ... on ToolUseBlock { name inputJson } ... on ToolResultBlock { toolUseId content isError } } }
    subagents { transcript { isSidechain role content } } } }`);
  expect(sessions).toHaveLength(2);
  for (const { id, client, transcript, subagents } of sessions) {
    const spoken = (lines, role) =>
      lines.filter((line) => line.role === role && line.content).map((line) => line.content);
    expect(spoken(transcript, 'user')[0]).toBe(captureNamed(`${client}/subagents`).expected.prompts[0]);
    expect(transcript.some((line) => line.tokenUsage?.outputTokens > 0)).toBe(true);
    const kinds = transcript.flatMap((line) => line.contentBlocks.map((block) => block.__typename));
    expect(kinds).toEqual(expect.arrayContaining(['TextBlock', 'ToolUseBlock', 'ToolResultBlock']));
    for (const agent of subagents) {
      expect(agent.transcript.every((line) => line.isSidechain)).toBe(true);
      expect(spoken(agent.transcript, 'assistant')).not.toBeEmpty();
    }
    const page = await hookline.graphql(`{ transcript(sessionId: "${id}", limit: 2, offset: 3) { raw } }`);
    expect(page.transcript).toEqual(transcript.slice(3, 5).map(({ raw }) => ({ raw })));
  }
});

test("an old subagent's lines are found inside its parent's file", async () => {
  await using hookline = openHookline();
  const session = claudeSession();
  const inner = { type: 'assistant', message: session.reply('m', {}, 'Found it.').message };
  hookline.write(
    session.file,
    jsonLines([session.prompt('Look'), session.line('progress', { data: { agentId: 'a', message: inner } })]),
  );
  await hookline.hookline('import');
  const { sessions } = await hookline.graphql('{ sessions { subagents { id transcript { content } } } }');
  expect(sessions).toEqual([{ subagents: [{ id: 'a', transcript: [{ content: 'Found it.' }] }] }]);
});

test('the daemon follows a live file, and catches up after downtime', async () => {
  await using hookline = await startHookline();
  const session = claudeSession();
  const say = (words) => hookline.write(session.file, jsonLines([session.prompt(words)]), { flag: 'a' });
  for (const words of ['aardvark', 'bumblebee']) {
    say(words);
    await until(async () => (await found(hookline, words)).length === 1);
  }
  await hookline.hookline('down');
  say('chameleon');
  await hookline.hookline('up');
  await until(async () => (await status(hookline)).backlog === 0);
  expect(await found(hookline, 'chameleon')).toHaveLength(1);
});

test('an import that is killed midway goes on without a loss or a double', async () => {
  await using hookline = await startHookline();
  const session = claudeSession();
  const entries = Array.from({ length: 8000 }, (_, n) =>
    session.reply(`m${n}`, { output_tokens: 1 }, `Step ${n} `.repeat(50)),
  );
  hookline.write('old/long.jsonl', jsonLines(entries));
  const path = join(hookline.home, 'old');
  const stored = async () =>
    (await hookline.graphql('{ sessions { tokenUsage { outputTokens } } }')).sessions[0]?.tokenUsage.outputTokens;
  const importing = hookline.run(['hookline', 'import', path]);
  await until(stored);
  process.kill(hookline.info().pid, 'SIGKILL');
  expect(await importing).toMatchObject({ code: 1, stderr: expect.stringContaining('Run it again') });

  await hookline.hookline('import', path);
  expect(await stored()).toBe(entries.length);
  const { transcript } = await hookline.graphql(
    `{ transcript(sessionId: "${session.id}", offset: ${entries.length - 1}) { uuid } }`,
  );
  expect(transcript).toEqual([{ uuid: entries.at(-1).uuid }]);
});

test('damage is told once, and a path that is wrong is an error', async () => {
  await using hookline = openHookline();
  const session = claudeSession();
  hookline.write(
    session.file,
    `${jsonLines([session.prompt('One')])}private words\n${jsonLines([session.prompt('Two')])}`,
  );
  const file = join(hookline.home, session.file);
  expect(await hookline.run(['hookline', 'import'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(`${file}:2`),
  });
  expect(JSON.parse(await hookline.hookline('import', '--json'))).toMatchObject({
    files: 1,
    damagedLines: [],
    damagedLineCount: 1,
  });
  const { importStatus } = await hookline.graphql('{ importStatus { damagedLines { file line } } }');
  expect(importStatus.damagedLines).toEqual([{ file, line: 2 }]);
  expect(hookline.read('.hookline/hookline.log').match(/damaged line|private words/g)).toEqual(['damaged line']);

  expect((await hookline.run(['hookline', 'doctor'])).stdout).toContain(`${file}:2`);

  hookline.write('notes.txt', 'Buy milk\n');
  for (const [name, cause] of [
    ['notes.txt', 'no line in it names'],
    ['nowhere', 'no file or folder'],
  ]) {
    expect(await hookline.run(['hookline', 'import', `../${name}`])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  }
});

test('a call that no hook reported is a gap, unless it never fires one or the session has no hooks', async () => {
  await using hookline = openHookline();
  const capture = captureNamed('codex/direct-tools');
  capture.copyTranscriptsTo(hookline.home);
  await hookline.hookline('import');
  const gaps = () => hookline.graphql('{ gaps { id name } sessions { gapCount } }');
  expect(await gaps()).toEqual({ gaps: [], sessions: [{ gapCount: 0 }] });
  for (const payload of capture.hooks(hookline.home))
    if (!payload.includes('call_0006')) await hookline.post(payload, capture);
  expect(await gaps()).toEqual({ gaps: [{ id: 'call_0006', name: 'Bash' }], sessions: [{ gapCount: 1 }] });
});

test('one-hour cache writes have their own price, and an unknown model has none', async () => {
  await using hookline = openHookline();
  const session = claudeSession();
  const usage = { cache_creation_input_tokens: 100_000, cache_creation: { ephemeral_1h_input_tokens: 100_000 } };
  const unknown = session.reply('m2', { input_tokens: 7 }, 'Done.', { model: 'home-made' });
  hookline.write(session.file, jsonLines([session.reply('m1', usage), unknown]));
  await hookline.hookline('import');
  const { totals } = JSON.parse(await hookline.hookline('usage', '--json'));
  expect(totals).toMatchObject({
    inputTokens: 7,
    cacheCreationTokens: 100_000,
    costUsd: 1,
    unpricedModels: ['home-made'],
  });
});
