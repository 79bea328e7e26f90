import { expect, test } from 'bun:test';
import { connectMcp } from '../../support/mcp.ts';
import { newId, overEveryConnection } from './connections.ts';

const CODEX_EVENTS = [
  ...['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'SubagentStart', 'SubagentStop'],
  ...['PreCompact', 'PostCompact', 'Stop', 'Interrupt', 'SessionEnd'],
];

overEveryConnection(({ hookline, version, connect, as }) => {
  const session = async (id, fields) => (await hookline.graphql(`{ session(id: "${id}") { ${fields} } }`)).session;
  const payloads = async (id) =>
    (await hookline.graphql(`{ hooks(filter: { sessionId: "${id}" }) { payload } }`)).hooks
      .map(({ payload }) => JSON.parse(payload))
      .reverse();
  const codex = async (args) => (await as('codex')).call('codex_hook_event', args);
  const claude = async (args) => (await as('claude-code')).call('claude_hook_event', args);
  const start = () => ({ session_id: newId(), event_name: 'SessionStart', model: 'gpt-5.5' });

  test('the server speaks the version that the client asks for', async () => {
    expect((await as('codex')).sdk.getNegotiatedProtocolVersion()).toBe(version);
  });

  test('hook tools are marked as not for the model, and the rest as read-only', async () => {
    const { tools } = await (await as('claude-code')).sdk.listTools();
    const forHooks = tools.filter((tool) => Bun.deepEquals(tool._meta?.ui.visibility, ['app']));
    expect(forHooks.map(({ name }) => name).sort()).toEqual([
      ...['chat_capture', 'chat_hook_event', 'claude_hook_event'],
      ...['codex_hook_event', 'tool_authorize', 'tool_authorize_codex'],
    ]);
    expect(tools.filter((tool) => !forHooks.includes(tool))).toMatchObject([
      { name: 'chat_events_list', annotations: { readOnlyHint: true } },
    ]);
    expect(forHooks.find(({ name }) => name === 'chat_capture').inputSchema.required).toEqual([
      'event_id',
      'role',
      'content',
    ]);
  });

  test('codex_hook_event drives a thread, its runs and its calls from metadata, and tells the client nothing', async () => {
    const first = start();
    const { session_id } = first;
    const call = { session_id, turn_id: 't1', tool_name: 'Bash', tool_use_id: 'c1' };
    expect(await codex(first)).toEqual({});
    await codex({ session_id, event_name: 'UserPromptSubmit', turn_id: 't1' });
    expect(await session(session_id, 'state')).toEqual({ state: 'WORKING' });
    for (const event_name of ['PreToolUse', 'PreToolUse', 'PostToolUse']) await codex({ ...call, event_name });
    await codex({ session_id, event_name: 'Stop', turn_id: 't1' });
    await codex({ session_id, event_name: 'UserPromptSubmit', turn_id: 't2' });
    await codex({ session_id, event_name: 'Interrupt', turn_id: 't2' });
    await codex({ session_id, event_name: 'SessionEnd' });
    expect(
      await session(session_id, 'client model state hookCount runs { id outcome } toolCalls { name } chat { role }'),
    ).toEqual({
      client: 'codex',
      model: 'gpt-5.5',
      state: 'ENDED',
      hookCount: 8,
      runs: [
        { id: 't1', outcome: 'COMPLETED' },
        { id: 't2', outcome: 'INTERRUPTED' },
      ],
      toolCalls: [{ name: 'Bash' }],
      chat: [],
    });
  });

  test('it takes its eleven events and no other', async () => {
    const event = start();
    for (const event_name of CODEX_EVENTS) await codex({ ...event, event_name });
    expect((await payloads(event.session_id)).map((payload) => payload.hook_event_name)).toEqual(CODEX_EVENTS);
    await expect(codex({ ...event, event_name: 'Notification' })).rejects.toThrow('event_name');
  });

  test('prompt text, tool input and output, and assistant content are not accepted', async () => {
    const event = start();
    for (const field of ['prompt', 'tool_input', 'tool_response', 'last_assistant_message']) {
      for (const send of [codex, claude])
        await expect(send({ ...event, [field]: 'words' })).rejects.toThrow(`metadata only, and not ${field}`);
    }
    expect(await session(event.session_id, 'id')).toBeNull();
  });

  test('session_id is required', async () => {
    for (const send of [codex, claude]) {
      for (const session_id of [undefined, '', 7, 'a\0b'])
        await expect(send({ ...start(), session_id })).rejects.toThrow('session_id');
    }
  });

  test('either name of the event will do, and both must agree', async () => {
    const { event_name, ...event } = start();
    await codex({ ...event, hook_event_name: event_name });
    await codex({ ...event, event_name, hook_event_name: event_name });
    await expect(codex({ ...event, event_name, hook_event_name: 'Stop' })).rejects.toThrow('must agree');
    for (const send of [codex, claude]) await expect(send(event)).rejects.toThrow('event_name is required');
    expect(await payloads(event.session_id)).toHaveLength(2);
  });

  test('each text has its limit', async () => {
    const limits = {
      session_id: 256,
      model: 120,
      turn_id: 256,
      tool_name: 256,
      tool_use_id: 256,
      agent_id: 256,
      agent_type: 256,
    };
    for (const [field, most] of Object.entries(limits)) {
      await codex({ ...start(), [field]: newId().padEnd(most, 'x') });
      await expect(codex({ ...start(), [field]: 'x'.repeat(most + 1) })).rejects.toThrow(field);
    }
  });

  test('source, trigger and permission_mode take their listed values only', async () => {
    const values = {
      source: ['startup', 'resume', 'clear', 'compact', 'fork'],
      trigger: ['manual', 'auto'],
      permission_mode: ['default', 'acceptEdits', 'plan', 'dontAsk', 'bypassPermissions'],
    };
    for (const [field, listed] of Object.entries(values)) {
      const event = start();
      for (const value of listed) await codex({ ...event, [field]: value });
      await expect(codex({ ...event, [field]: 'other' })).rejects.toThrow(field);
      expect((await payloads(event.session_id)).map((payload) => payload[field])).toEqual(listed);
    }
  });

  test('SessionStart needs model, and a prompt that carries it recovers a missed one', async () => {
    const { model, ...event } = start();
    await expect(codex(event)).rejects.toThrow('model is required');
    const prompt = { ...event, event_name: 'UserPromptSubmit', turn_id: 't1' };
    expect((await (await as('codex')).send('codex_hook_event', prompt)).structuredContent.status).toBe('ignored');
    expect(await session(event.session_id, 'id')).toBeNull();
    await codex({ ...prompt, model });
    expect(await session(event.session_id, 'model state runs { id }')).toEqual({
      model,
      state: 'WORKING',
      runs: [{ id: 't1' }],
    });
  });

  test('cwd and transcript_path are accepted and discarded', async () => {
    for (const send of [codex, claude]) {
      const event = start();
      await send({ ...event, cwd: '/srv/hidden', transcript_path: '/srv/hidden/t.jsonl' });
      await send({ ...event, transcript_path: null });
      const stored = { session_id: event.session_id, hook_event_name: 'SessionStart', model: 'gpt-5.5' };
      expect(await payloads(event.session_id)).toEqual([stored, stored]);
      expect(JSON.stringify(await session(event.session_id, 'cwd project { path }'))).not.toContain('hidden');
    }
  });

  test('claude_hook_event is listed for, and accepted from, only Claude Code', async () => {
    expect(await (await as('claude-code')).toolNames()).toContain('claude_hook_event');
    for (const mcp of [await as('codex'), await as('bridge')]) {
      expect(await mcp.toolNames()).not.toContain('claude_hook_event');
      await expect(mcp.call('claude_hook_event', start())).rejects.toThrow('no tool named');
    }
  });

  test("its session must match the connection's", async () => {
    const [own, others] = [start(), start()];
    await using other = await connectMcp(hookline, { client: 'claude-code' });
    await other.call('claude_hook_event', others);
    await expect(claude(others)).rejects.toThrow('forbidden');

    await using pinned = await connect({ client: 'claude-code', session: own.session_id });
    await pinned.call('claude_hook_event', own);
    await expect(pinned.call('claude_hook_event', start())).rejects.toThrow('forbidden');
    expect(await payloads(others.session_id)).toHaveLength(1);
  });

  test('without prompt_id, only a prompt and the start and end of a session are kept', async () => {
    const session_id = newId();
    for (const event_name of [
      'SessionStart',
      'UserPromptSubmit',
      'PreToolUse',
      'PostToolUse',
      'SubagentStart',
      'Stop',
      'SessionEnd',
    ]) {
      expect(await claude({ session_id, event_name, prompt_id: '' })).toEqual({});
    }
    expect((await payloads(session_id)).map((payload) => payload.hook_event_name)).toEqual([
      'SessionStart',
      'UserPromptSubmit',
      'SessionEnd',
    ]);
  });

  test("Claude Code's templates send empty strings and numbers as text, and its prompt_id names the run", async () => {
    const blank = {
      session_id: newId(),
      prompt_id: 'p1',
      model: '',
      tool_name: '',
      tool_use_id: '',
      agent_id: '',
      agent_type: '',
      source: '',
      duration_ms: '',
    };
    await claude({ ...blank, event_name: 'UserPromptSubmit' });
    await claude({ ...blank, event_name: 'PostToolUse', tool_name: 'Read', tool_use_id: 'c1', duration_ms: '205' });
    await claude({ ...blank, event_name: 'SubagentStop', agent_id: 'compaction' });
    await claude({ ...blank, event_name: 'Stop' });
    expect(await session(blank.session_id, 'client runs { id outcome } toolCalls { name durationMs }')).toEqual({
      client: 'claude-code',
      runs: [{ id: 'p1', outcome: 'COMPLETED' }],
      toolCalls: [{ name: 'Read', durationMs: 205 }],
    });
  });
});
