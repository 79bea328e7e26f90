import { describe, expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openRig } from '../support/clients/rig.ts';
import { HOOKS_FILES, PACKAGE_ROOT } from '../support/installed.ts';

const HOOK_TOOLS = ['codex_hook_event', 'claude_hook_event', 'chat_hook_event', 'chat_capture', 'tool_authorize'];
const example = (name) => join(PACKAGE_ROOT, 'examples', name);

const daemonUrl = async (rig) => JSON.parse(await rig.hookline('status', '--json')).url;
const newToken = async (rig, client) => (await rig.hookline('token', 'create', '--client', client)).trim();
const stopTheSession = async (rig) => rig.hookline('stop', (await rig.query('{ sessions { id } }')).sessions[0].id);

/** Only the example's `mcp_tool` hooks. With no transcript kept, all that is recorded came through them. */
async function wire(rig, client, transport) {
  await rig.hookline('up');
  const token = await newToken(rig, client);
  const url = `${await daemonUrl(rig)}/mcp`;
  const stdio = { command: 'hookline', args: ['mcp', '--client', client] };
  rig.write(HOOKS_FILES[client], readFileSync(example(`${client}-hooks.json`), 'utf8'));
  if (client === 'codex') {
    rig.codex.configure({
      mcp_servers: { hookline: transport === 'http' ? { url, bearer_token_env_var: 'HOOKLINE_TOKEN' } : stdio },
    });
    await rig.codex.trustHooks();
  } else {
    const http = { type: 'http', url, headers: { Authorization: 'Bearer ${HOOKLINE_TOKEN}' } };
    rig.write(
      '.claude.json',
      JSON.stringify({
        ...JSON.parse(rig.read('.claude.json')),
        mcpServers: { hookline: transport === 'http' ? http : stdio },
      }),
    );
  }
  return { env: { HOOKLINE_TOKEN: token }, args: [client === 'codex' ? '--ephemeral' : '--no-session-persistence'] };
}

describe.each(['http', 'stdio'])('mcp_tool hooks over %s', (transport) => {
  test.each(['claude-code', 'codex'])('%s records its lifecycle and its Chat', async (client) => {
    await using rig = openRig({ 'Say hello': [{ shell: 'echo hello' }, { say: 'I said it.' }] });
    const { code, stderr } = await rig.clients[client].run('Say hello', await wire(rig, client, transport));
    expect([code, /failed/i.test(stderr) && stderr]).toEqual([0, false]);

    const { sessions } = await rig.query(
      '{ sessions { client model hooks { eventName } runs { outcome } toolCalls { name } chat { role content } } }',
    );
    expect(sessions).toMatchObject([
      { client, model: expect.any(String), runs: [{ outcome: 'COMPLETED' }], toolCalls: [{ name: 'Bash' }] },
    ]);
    expect(sessions[0].hooks.map(({ eventName }) => eventName).sort()).toEqual(
      ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop', ...(client === 'codex' ? ['SessionStart'] : [])].sort(),
    );
    expect(sessions[0].chat.map(({ content }) => content.trim())).toEqual([
      'Say hello',
      expect.stringContaining('echo hello'),
      'hello',
      'I said it.',
    ]);
  });

  test('Codex is stopped through tool_authorize_codex', async () => {
    await using rig = openRig({
      'Touch both': [{ shell: 'touch first' }, { before: () => stopTheSession(rig), shell: 'touch second' }],
    });
    await rig.codex.run('Touch both', await wire(rig, 'codex', transport));
    expect([rig.has('first'), rig.has('second'), rig.codex.model.saw('runtime_stopped')]).toEqual([true, false, true]);
  });
});

test("a Codex subagent's calls are its own, though no template can name it", async () => {
  const collaboration = (name, input) => ({ calls: [{ namespace: 'collaboration', name, input }] });
  await using rig = openRig({
    'Hand it over': [
      collaboration('spawn_agent', {
        task_name: 'help',
        message: 'Do the small part',
        fork_turns: 'none',
        model: 'gpt-5.5',
      }),
      collaboration('wait_agent', { timeout_ms: 30_000 }),
    ],
    'Do the small part': [{ shell: 'echo small' }],
  });
  rig.codex.configure({ features: { ...rig.codex.features, multi_agent_v2: true } });
  await rig.codex.run('Hand it over', await wire(rig, 'codex', 'http'));

  const [{ subagents, runs, chat }] = (
    await rig.query('{ sessions { subagents { id } runs { outcome } chat { agentId content } } }')
  ).sessions;
  expect([subagents.length, runs]).toEqual([1, [{ outcome: 'COMPLETED' }]]);
  expect(chat.find(({ content }) => content.includes('echo small')).agentId).toBe(subagents[0].id);
  expect((await rig.query('{ hooks(filter: { toolName: "Bash" }) { agentId } }')).hooks).toEqual(
    Array(2).fill({ agentId: subagents[0].id }),
  );
});

test('Claude Code is stopped through tool_authorize by the example bridge, which also fills the Chat', async () => {
  await using rig = openRig({
    'Touch both': [{ shell: 'touch first' }, { before: () => stopTheSession(rig), shell: 'touch second' }],
  });
  const env = { HOOKLINE_TOKEN: await newToken(rig, 'bridge'), HOOKLINE_URL: await daemonUrl(rig) };
  const group = [{ hooks: [{ type: 'command', command: `node '${example('bridge.mjs')}'` }] }];
  rig.write(
    '.claude/settings.json',
    JSON.stringify({ hooks: { UserPromptSubmit: group, PreToolUse: group, PostToolUse: group, Stop: group } }),
  );
  await rig.claude.run('Touch both', { env, args: ['--no-session-persistence'] });

  expect([rig.has('first'), rig.has('second'), rig.claude.model.saw('runtime_stopped')]).toEqual([true, false, true]);
  expect((await rig.query('{ sessions { client chat { role } } }')).sessions).toEqual([
    {
      client: 'bridge',
      chat: ['USER', 'TOOL_CALL', 'TOOL_RESULT', 'TOOL_CALL', 'ASSISTANT'].map((role) => ({ role })),
    },
  ]);
});

test.each(['claude-code', 'codex'])(
  'after install --mcp, the model of %s reads its own and a granted thread, is refused another, and is offered no hook tool',
  async (client) => {
    const use = (name, input) => ({
      calls: [
        client === 'codex' ? { namespace: 'mcp__hookline', name, input } : { name: `mcp__hookline__${name}`, input },
      ],
    });
    // Codex shows its model an MCP server's tools only when it searches for them.
    const search =
      client === 'codex'
        ? [{ calls: [{ toolSearch: 'lifecycle hook event guard chat capture shared threads words' }] }]
        : [];
    await using rig = openRig({
      'Look back': [
        ...search,
        use('threads_read', { agent_id: 'granted' }),
        use('threads_read', { agent_id: 'private' }),
        use('chat_events_list', {}),
      ],
    });
    // By default Codex starts its turn without a server that a loaded machine is slow to start.
    rig.codex.configure({ mcp_optional_startup_grace_ms: 60_000 });
    await rig.install('--mcp');
    for (const [session_id, prompt] of [
      ['granted', 'The quince is ripe'],
      ['private', 'The medlar is rotten'],
    ]) {
      await rig.run(['hookline', 'record'], {
        input: JSON.stringify({ session_id, hook_event_name: 'UserPromptSubmit', prompt }),
      });
    }
    // Far more than a client shows its model of one answer.
    for (let step = 1; step <= 12; step++) {
      const prompt = `Step ${step} begins. ${'Many more words follow. '.repeat(500)}`;
      await rig.run(['hookline', 'record'], {
        input: JSON.stringify({ session_id: 'granted', hook_event_name: 'UserPromptSubmit', prompt }),
      });
    }
    await rig.hookline('access', 'on');
    const key = (await rig.hookline('access', 'grant', 'granted')).trim();
    const { model, run } = rig.clients[client];
    await run('Look back', { env: { HOOKLINE_THREADS_KEY: key }, allow: ['mcp__hookline'] });

    const seen = [
      'The quince is ripe',
      ...[1, 2, 3, 4, 5, 6, 7].map((step) => `Step ${step} begins.`),
      "someone else's conversation",
      'No valid key covers that',
      // Claude Code offers a tool by its name, and loads the description only when the model asks.
      client === 'codex' ? 'Finds words in the shared threads' : 'mcp__hookline__threads_search',
    ];
    expect(seen.filter((text) => !model.saw(text))).toEqual([]);
    expect([...HOOK_TOOLS, 'The medlar is rotten', key].filter(model.saw)).toEqual([]);
    const { sessions, grantReads } = await rig.query(
      '{ sessions { id toolCalls { name output } } grantReads { sessionId readerClient readerSessionId } }',
    );
    const reader = sessions.find(({ toolCalls }) => toolCalls.length > 0);
    expect(grantReads).toEqual([{ sessionId: 'granted', readerClient: client, readerSessionId: reader.id }]);
    expect(reader.toolCalls.find(({ name }) => name.endsWith('chat_events_list')).output).toContain(
      '"content":"Look back"',
    );
  },
);
