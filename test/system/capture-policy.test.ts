// Metadata-only and excluded projects, by every way in. Each check opens the store with its key, and each has a
// project with no such setting beside it, to show that the same words would be found.
import { describe, expect, test } from 'bun:test';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig } from '../../src/home/config.ts';
import { createHomeFolders } from '../../src/home/home.ts';
import { loadMasterKey } from '../../src/privacy/master-key.ts';
import { createSealer } from '../../src/privacy/sealer.ts';
import { createIntake } from '../../src/record/intake.ts';
import { LOCAL_OWNER, openStore } from '../../src/store/store.ts';
import { openHookline, startHookline } from '../support/daemon.ts';
import { decryptedFiles, decryptedStore } from '../support/decrypted.ts';
import { ruleText } from '../support/guarded.ts';
import { connectMcp, TRANSPORTS } from '../support/mcp.ts';
import { until } from '../support/scratch.ts';
import { claudeSession, codexThread, jsonLines } from '../support/transcripts.ts';

const CONFIG = '[privacy]\nmetadata_only_projects = ["~/quiet"]\nexcluded_projects = ["~/hidden"]';
const PROJECTS = ['open', 'quiet', 'hidden'];

/** The content that a session of this project has. */
const wordsOf = (project) => `${project}quince`;
const callOf = (project, more) => ({
  session_id: `${project}-session`,
  hook_event_name: 'PreToolUse',
  tool_name: 'Bash',
  tool_use_id: crypto.randomUUID(),
  tool_input: { command: `echo ${wordsOf(project)}` },
  ...more,
});

async function start(config = CONFIG) {
  const hookline = await startHookline({ config });
  const folder = (name) => join(hookline.home, name);
  for (const name of PROJECTS) mkdirSync(folder(name));
  return Object.assign(hookline, { folder });
}

const projectsIn = (lines, textOf) =>
  PROJECTS.filter((project) => lines.some((line) => line.includes(textOf(project))));

async function expectKept(hookline, idOf = (project) => `${project}-session`) {
  const found = [];
  for (const project of PROJECTS) {
    const { search } = await hookline.graphql(`{ search(query: "${wordsOf(project)}") { snippet } }`);
    if (search.length > 0) found.push(project);
  }
  const rows = await decryptedStore(hookline);
  expect({
    content: projectsIn([...rows, ...decryptedFiles(hookline)], wordsOf),
    found,
    sessions: projectsIn(rows, idOf),
  }).toEqual({ content: ['open'], found: ['open'], sessions: ['open', 'quiet'] });
}

test('hooks, also after the agent has moved to another folder and the daemon has restarted', async () => {
  await using hookline = await start();
  for (const project of PROJECTS) {
    const [cwd, words] = [hookline.folder(project), wordsOf(project)];
    await hookline.post(callOf(project, { cwd, hook_event_name: 'UserPromptSubmit', prompt: words, new_field: words }));
    await hookline.post(
      callOf(project, {
        cwd,
        hook_event_name: 'PostToolUseFailure',
        tool_name: 'Read',
        tool_input: { file_path: words },
        error: words,
      }),
    );
  }
  await hookline.hookline('down');
  await hookline.hookline('up');
  for (const project of PROJECTS) await hookline.post(callOf(project, { cwd: hookline.project }), { client: 'codex' });
  await expectKept(hookline);
});

test('the queue, while the daemon is down', async () => {
  await using hookline = await start();
  await hookline.hookline('down');
  for (const project of PROJECTS) {
    for (const cwd of [hookline.folder(project), hookline.project])
      await hookline.hook(callOf(project, { cwd }), { client: 'codex' });
  }
  expect(projectsIn(decryptedFiles(hookline), wordsOf)).toEqual(['open']);
  await hookline.hookline('up');
  await expectKept(hookline);
});

test('the journal, where an event lies until the store takes it', async () => {
  await using hookline = openHookline({ env: { HOOKLINE_DATABASE_URL: '' } });
  const { paths, env } = hookline;
  hookline.write('.hookline/config.toml', CONFIG.replaceAll('~', '/srv'));
  createHomeFolders(paths);
  const [key, config] = [loadMasterKey(paths, env), readConfig(paths)];
  const store = await openStore(paths, key, env);
  const intake = createIntake(paths, store, createSealer(key), () => config, env);
  const journalled = [];
  for (const project of PROJECTS) {
    const payload = callOf(project, { cwd: `/srv/${project}` });
    const event = { id: project, at: Date.now(), client: 'codex', origin: {}, text: JSON.stringify(payload) };
    await intake.accept(LOCAL_OWNER, intake.normalise(event, payload, true));
    journalled.push(...decryptedFiles(hookline));
    await intake.settled();
  }
  await intake.close();
  await store.close();
  expect(projectsIn(journalled, wordsOf)).toEqual(['open']);
});

test('transcripts of both clients', async () => {
  await using hookline = await start();
  for (const project of PROJECTS) {
    const [cwd, words] = [hookline.folder(project), wordsOf(project)];
    const claude = claudeSession({ id: `${project}-session`, cwd });
    const lines = [
      { type: 'queue-operation', sessionId: claude.id, content: words },
      claude.prompt(words),
      claude.call(`m-${project}`, { input_tokens: 5 }, 'c1', words),
      claude.result('c1', words),
      { type: 'ai-title', sessionId: claude.id, aiTitle: words },
    ];
    hookline.write(claude.file, `${jsonLines(lines)}{"${words}\n`);
    hookline.write(claude.companion('tool-results/c1.txt'), words);
    const codex = codexThread({ cwd });
    hookline.write(codex.file, jsonLines([...codex.opening(), ...codex.turn(words)]));
  }
  await hookline.run(['hookline', 'import']);
  await expectKept(hookline);
  expect((await hookline.graphql('{ stats { totalSessions totalTokenUsage { inputTokens } } }')).stats).toEqual({
    totalSessions: 4,
    totalTokenUsage: { inputTokens: 10 },
  });
});

test.each(TRANSPORTS)('MCP over %s', async (transport) => {
  await using hookline = await start();
  for (const project of PROJECTS) {
    const call = callOf(project, { turn_id: 't1' });
    const { tool_input: _, hook_event_name: event_name, ...ids } = call;
    await using mcp = await connectMcp(hookline, {
      transport,
      session: call.session_id,
      project: hookline.folder(project),
    });
    await mcp.call('codex_hook_event', { ...ids, event_name });
    await mcp.call('chat_hook_event', call);
    await mcp.call('tool_authorize', { ...ids, event_name, request_id: 'r1', input_sha256: 'a'.repeat(64) });
    const { status } = await mcp.call('chat_capture', { event_id: 'e1', role: 'user', content: wordsOf(project) });
    expect(status).toBe(project === 'open' ? 'stored' : 'ignored');
  }
  await expectKept(hookline);
});

test('MCP takes no content for a thread whose project it cannot know', async () => {
  await using hookline = await start();
  await using mcp = await connectMcp(hookline, { session: 'somewhere' });
  await expect(mcp.call('chat_capture', { event_id: 'e1', role: 'user', content: 'Hello' })).rejects.toThrow(
    'X-Hookline-Project',
  );
  await mcp.call('codex_hook_event', {
    session_id: 'hidden-session',
    event_name: 'Stop',
    cwd: hookline.folder('hidden'),
  });
  expect(await hookline.graphql('{ sessions { id } }')).toEqual({ sessions: [] });
});

test("the guard's log, its requests and a person's words to it", async () => {
  await using hookline = await start();
  hookline.write('.hookline/rules.toml', '[[rule]]\nname = "echo"\naction = "ask"\ncommand = "echo"');
  for (const project of PROJECTS) {
    const held = hookline.post(callOf(project, { cwd: hookline.folder(project) }));
    const { id, command } = await until(
      async () => (await hookline.graphql('{ approvals { id command } }')).approvals[0],
    );
    expect(command).toContain(wordsOf(project));
    expect(projectsIn(await decryptedStore(hookline), wordsOf)).toEqual(['open']);
    await hookline.graphql(`mutation { deny(id: "${id}", reason: "${wordsOf(project)}") { id } }`);
    expect((await held).hookSpecificOutput.permissionDecisionReason).toContain(wordsOf(project));
  }
  const { decisions } = await hookline.graphql('{ decisions { sessionId } }');
  expect(new Set(decisions.map(({ sessionId }) => sessionId))).toEqual(new Set(['open-session', 'quiet-session']));
  expect(projectsIn([...(await decryptedStore(hookline)), ...decryptedFiles(hookline)], wordsOf)).toEqual(['open']);
});

describe('a folder in the settings', () => {
  test('may be named through a link', async () => {
    await using hookline = await start(CONFIG.replaceAll('~', '~/link'));
    symlinkSync(hookline.home, hookline.folder('link'));
    for (const project of PROJECTS) await hookline.post(callOf(project, { cwd: hookline.folder(project) }));
    await expectKept(hookline);
  });

  test('may lie inside a larger repository', async () => {
    await using hookline = await start();
    mkdirSync(hookline.folder('.git'));
    for (const project of PROJECTS) {
      for (const cwd of [hookline.folder(project), hookline.home]) await hookline.post(callOf(project, { cwd }));
      const claude = claudeSession({ id: `${project}-session-imported`, cwd: hookline.folder(project) });
      hookline.write(claude.file, jsonLines([claude.prompt(wordsOf(project))]));
    }
    await hookline.hookline('import');
    await expectKept(hookline);
  });
});

describe('a session that began in a listed folder of a repository, and has left it,', () => {
  async function startAndLeave(send) {
    const hookline = await start();
    mkdirSync(hookline.folder('.git'));
    if (send === 'hook') await hookline.hookline('down');
    for (const project of PROJECTS)
      await hookline[send](callOf(project, { cwd: hookline.folder(project) }), { client: 'codex' });
    const callFromTop = (project, by = 'post', more = {}) =>
      hookline[by](callOf(project, { cwd: hookline.home, ...more }), { client: 'codex' });
    return Object.assign(hookline, { callFromTop });
  }

  test.each([
    ['post', []],
    ['hook', []],
    ['post', ['key', 'rotate']],
  ])('stays covered with the daemon down and after its restart (first by %s, then %j)', async (send, command) => {
    await using hookline = await startAndLeave(send);
    if (command.length > 0) await hookline.hookline(...command);
    await hookline.hookline('down');
    for (const project of PROJECTS) await hookline.callFromTop(project, 'hook');
    expect(projectsIn(decryptedFiles(hookline), wordsOf)).toEqual(['open']);
    await hookline.hookline('up');
    for (const project of PROJECTS) await hookline.callFromTop(project);
    await expectKept(hookline);
  });

  test('stays covered when it is forgotten and goes on', async () => {
    await using hookline = await startAndLeave('post');
    await hookline.hookline('forget', 'quiet-session', '--yes');
    await hookline.hookline('down');
    await hookline.hookline('up');
    for (const project of PROJECTS) await hookline.callFromTop(project);
    await expectKept(hookline);
  });

  test("stays covered in the guard's requests and log, also for what a hook decided alone", async () => {
    await using hookline = await startAndLeave('post');
    hookline.write(
      '.hookline/rules.toml',
      ruleText('ask', 'command = "echo"') + ruleText('deny', 'command = "rm"', 'rm'),
    );
    for (const project of PROJECTS) {
      const held = hookline.callFromTop(project);
      const { id } = await until(async () => (await hookline.graphql('{ approvals { id } }')).approvals[0]);
      expect(projectsIn(await decryptedStore(hookline), wordsOf)).toEqual(['open']);
      await hookline.graphql(`mutation { deny(id: "${id}", reason: "${wordsOf(project)}") { id } }`);
      await held;
    }
    await hookline.hookline('down');
    for (const project of PROJECTS) await hookline.callFromTop(project, 'hook', { tool_input: { command: 'rm x' } });
    await hookline.hookline('up');
    const { decisions } = await hookline.graphql('{ decisions { sessionId } }');
    expect(new Set(decisions.map(({ sessionId }) => sessionId))).toEqual(new Set(['open-session', 'quiet-session']));
    expect(projectsIn(await decryptedStore(hookline), wordsOf)).toEqual(['open']);
  });

  test('stays covered in a transcript that is read after its hooks', async () => {
    await using hookline = await startAndLeave('post');
    for (const project of PROJECTS) {
      const claude = claudeSession({ id: `${project}-session`, cwd: hookline.folder(project) });
      const title = { type: 'ai-title', sessionId: claude.id, aiTitle: wordsOf(project) };
      hookline.write(claude.file, jsonLines([claude.prompt(wordsOf(project)), title]));
    }
    await hookline.hookline('import');
    await expectKept(hookline);
  });
});
