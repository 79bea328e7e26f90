import { expect, test } from 'bun:test';
import { alterFile } from '../../support/care.ts';
import { startHookline } from '../../support/daemon.ts';
import { connectMcp, TRANSPORTS } from '../../support/mcp.ts';
import { claudeSession, jsonLines } from '../../support/transcripts.ts';
import { newId, overEveryConnection } from './connections.ts';

const LIMIT = 128 * 1024;
const SECRET = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;

const linesOf = ({ events }) => events.map(({ role, content }) => [role, content]);

/** A new thread, named as Codex names it. */
function threadOn(mcp) {
  const id = newId();
  const meta = { threadId: id };
  return {
    id,
    capture: (args) => mcp.call('chat_capture', { event_id: newId(), role: 'user', content: 'Hello', ...args }, meta),
    hook: (hook_event_name, args) => mcp.call('chat_hook_event', { session_id: id, hook_event_name, ...args }),
    list: (args) => mcp.call('chat_events_list', args, meta),
  };
}

// These stay below the rate limit together: at most 40 stored events for each connection.
const shared = overEveryConnection(({ hookline, transport, connect, as }) => {
  const newThread = async (client = 'bridge') => threadOn(await as(client));

  test('chat_hook_event records the prompt, the calls and the final reply, each once', async () => {
    const { hook, list } = await newThread('claude-code');
    const call = { turn_id: 'p1', tool_use_id: 'c1', tool_name: 'Bash', prompt: '', last_assistant_message: '' };
    for (const _ of ['first', 'retry']) {
      expect(
        await hook('UserPromptSubmit', { turn_id: 'p1', prompt: 'List it', tool_input: '', tool_response: '' }),
      ).toEqual({});
      await hook('PreToolUse', {
        ...call,
        tool_input: '{"command": "ls"}',
        tool_response: '',
        last_assistant_message: 'On it',
      });
      await hook('PostToolUse', {
        ...call,
        tool_input: { command: 'ls' },
        tool_response: '{"stdout":"a.txt","stderr":""}',
      });
      await hook('Stop', { turn_id: 'p1', last_assistant_message: 'One file' });
    }
    expect((await list()).events).toMatchObject([
      { sequence: 1, role: 'user', content: 'List it' },
      { sequence: 2, role: 'tool_call', content: '{"command":"ls"}', tool_name: 'Bash', tool_call_id: 'c1' },
      { sequence: 3, role: 'tool_result', content: 'a.txt', tool_name: 'Bash', tool_call_id: 'c1' },
      { sequence: 4, role: 'assistant', content: 'One file', phase: 'final_answer' },
    ]);
  });

  test('chat_hook_event needs its event, its session, and the turn or the call', async () => {
    const { hook } = await newThread();
    for (const name of [undefined, 'SessionStart'])
      await expect(hook(name, { turn_id: 't' })).rejects.toThrow('hook_event_name');
    await expect(hook('Stop', { turn_id: 't', session_id: undefined })).rejects.toThrow('session_id');
    for (const name of ['UserPromptSubmit', 'Stop'])
      await expect(hook(name, { turn_id: '' })).rejects.toThrow('turn_id is required');
    for (const name of ['PreToolUse', 'PostToolUse'])
      await expect(hook(name, { turn_id: 't' })).rejects.toThrow('tool_use_id is required');
  });

  test('chat_capture takes four roles, text or JSON, and a phase for the assistant', async () => {
    const { capture, list } = await newThread();
    const tool = { tool_name: 'shell', tool_call_id: 'c1' };
    await capture({ content: '价格?' });
    await capture({ role: 'assistant', content: 'Looking', phase: 'commentary' });
    await capture({ role: 'tool_call', content: { command: 'ls' }, ...tool });
    await capture({ role: 'tool_result', content: [1, 2], ...tool });
    await capture({ role: 'assistant', content: 'Hm' });
    await capture({ role: 'assistant', content: 'Two', phase: 'final_answer' });
    expect((await list()).events.map(({ role, content, phase }) => [role, content, phase])).toEqual([
      ['user', '价格?', undefined],
      ['assistant', 'Looking', 'commentary'],
      ['tool_call', '{"command":"ls"}', undefined],
      ['tool_result', '[1,2]', undefined],
      ['assistant', 'Hm', undefined],
      ['assistant', 'Two', 'final_answer'],
    ]);
  });

  test('it names what is missing or wrong, and takes no reasoning or system prompt', async () => {
    const { capture } = await newThread();
    for (const [args, cause] of [
      [{ event_id: undefined }, 'event_id'],
      [{ content: undefined }, 'content'],
      ...[undefined, 'system', 'reasoning'].map((role) => [{ role }, 'role']),
      [{ phase: 'commentary' }, 'assistant only'],
      [{ role: 'assistant', phase: 'thinking' }, 'phase'],
      [{ role: 'tool_call', tool_name: 'shell' }, 'tool_call_id is required'],
      [{ role: 'tool_result', tool_call_id: 'c1' }, 'tool_name is required'],
      ...['yesterday', '2026-02-30T10:00:00Z', '9999-01-01T00:00:00Z'].map((occurred_at) => [
        { occurred_at },
        'occurred_at',
      ]),
    ]) {
      await expect(capture(args)).rejects.toThrow(cause);
    }
  });

  test('a retry is stored once by its event_id, and equal words under another id are another message', async () => {
    const { capture, list } = await newThread();
    const answers = await Promise.all([capture({ event_id: 'e1' }), capture({ event_id: 'e1' })]);
    expect(answers.map(({ status }) => status).sort()).toEqual(['duplicate', 'stored']);
    expect(await capture({ event_id: 'e1', content: 'Changed' })).toEqual({ event_id: 'e1', status: 'duplicate' });
    await capture({ event_id: 'e2' });
    expect(linesOf(await list())).toEqual(Array(2).fill(['user', 'Hello']));
  });

  test('content is limited to 128 KiB, counted in bytes', async () => {
    const { capture, hook, list } = await newThread();
    const largest = 'é'.repeat(LIMIT / 2);
    await capture({ content: largest });
    await expect(capture({ content: `${largest}x` })).rejects.toThrow(`${LIMIT + 1} bytes`);
    await expect(capture({ content: { largest } })).rejects.toThrow('128 KiB');
    await expect(hook('Stop', { turn_id: 't', last_assistant_message: `${largest}x` })).rejects.toThrow('128 KiB');
    expect(linesOf(await list())).toEqual([['user', largest]]);
  });

  test("a call's input or result that is split across ids keeps every piece", async () => {
    const { capture, list } = await newThread();
    const pieces = ['tool_call', 'tool_result'].flatMap((role) => [1, 2].map((piece) => [role, `${role} ${piece}`]));
    for (const [role, content] of pieces) await capture({ role, content, tool_name: 'shell', tool_call_id: 'c1' });
    expect(linesOf(await list())).toEqual(pieces);
  });

  test('the sequence is commit order, whatever occurred_at says', async () => {
    const { capture, list } = await newThread();
    await capture({ content: 'Later', occurred_at: '2026-05-01T12:00:00+02:00' });
    await capture({ content: 'Earlier', occurred_at: '2026-05-01T09:00:00.250Z' });
    expect((await list()).events).toEqual([
      { sequence: 1, role: 'user', content: 'Later', occurred_at: '2026-05-01T10:00:00.000Z' },
      { sequence: 2, role: 'user', content: 'Earlier', occurred_at: '2026-05-01T09:00:00.250Z' },
    ]);
  });

  test('known secrets are redacted, and content is encrypted', async () => {
    const { capture, hook, list } = await newThread();
    await capture({ content: `marmalade ${SECRET}` });
    await hook('PostToolUse', {
      tool_use_id: 'c1',
      tool_name: 'Bash',
      tool_input: JSON.stringify({ command: `a\n${SECRET}` }),
      tool_response: SECRET,
    });
    const { events } = await list();
    expect(events.map(({ content }) => content.includes('[REDACTED:'))).toEqual([true, true, true]);
    expect(JSON.stringify(events)).not.toContain(SECRET);
    expect((await hookline.run(['grep', '-rqE', `marmalade|${SECRET}`, hookline.paths.root])).code).toBe(1);
  });

  test('hooks, chat_hook_event and chat_capture overlap without doubles', async () => {
    const { id, capture, hook, list } = await newThread('codex');
    const call = {
      turn_id: 't1',
      tool_use_id: 'c1',
      tool_name: 'Bash',
      tool_input: { command: 'ls' },
      tool_response: 'a.txt',
    };
    await capture({ content: 'List it' });
    await capture({ role: 'tool_call', content: call.tool_input, tool_name: 'Bash', tool_call_id: 'c1' });
    for (const [name, fields] of [
      ['UserPromptSubmit', { turn_id: 't1', prompt: 'List it' }],
      ['PostToolUse', call],
      ['Stop', { turn_id: 't1', last_assistant_message: 'One file' }],
    ]) {
      await hook(name, fields);
      await hookline.post({ session_id: id, hook_event_name: name, ...fields }, { client: 'codex' });
    }
    await capture({ role: 'assistant', content: 'One file' });
    expect((await list()).events.map(({ content }) => content)).toEqual([
      'List it',
      '{"command":"ls"}',
      'a.txt',
      'One file',
    ]);
  });

  test('chat_events_list gives 100 a page, by after or before but not both', async () => {
    const { id, capture, list } = await newThread();
    await capture({});
    const tool_calls = Array.from({ length: 110 }, (_, call) => ({
      tool_use_id: `c${call}`,
      tool_name: 'Read',
      tool_input: {},
      tool_response: 'x',
    }));
    await hookline.post({ session_id: id, hook_event_name: 'PostToolBatch', tool_calls });
    const span = async (args) => {
      const { events, has_more } = await list(args);
      return [events[0]?.sequence, events.length, has_more];
    };
    expect(await span({})).toEqual([1, 100, true]);
    expect(await span({ after: 100 })).toEqual([101, 100, true]);
    expect(await span({ after: 200 })).toEqual([201, 21, false]);
    expect(await span({ after: 221 })).toEqual([undefined, 0, false]);
    expect(await span({ before: 221 })).toEqual([121, 100, true]);
    expect(await span({ before: 4 })).toEqual([1, 3, false]);
    await expect(list({ after: 1, before: 9 })).rejects.toThrow('not both');
    for (const after of [-1, 1.5, 'x']) await expect(list({ after })).rejects.toThrow('after');
  });

  test('the current thread is named by the connection, by a recorded call or by a subagent, and never guessed', async () => {
    const session = newId();
    await using named = await connect({ session });
    await named.call('chat_capture', { event_id: 'e1', role: 'user', content: 'Mine' });
    expect(linesOf(await named.call('chat_events_list'))).toEqual([['user', 'Mine']]);

    const mcp = await as('codex');
    const [{ id, capture }, tool_use_id, agent_id] = [threadOn(mcp), newId(), newId()];
    await capture({});
    await mcp.call('codex_hook_event', {
      session_id: id,
      event_name: 'PreToolUse',
      tool_use_id,
      agent_id,
      agent_type: 'worker',
    });
    for (const meta of [{ 'claudecode/toolUseId': tool_use_id }, { threadId: agent_id }]) {
      expect((await mcp.call('chat_events_list', {}, meta)).session_id).toBe(id);
    }
    for (const meta of [undefined, { 'claudecode/toolUseId': newId() }]) {
      await expect(mcp.call('chat_events_list', {}, meta)).rejects.toThrow('X-Hookline-Session');
    }
  });

  test("another credential's thread is refused exactly like one that does not exist", async () => {
    await using other = await connectMcp(hookline);
    const [theirs, mcp] = [threadOn(other), await as('bridge')];
    await theirs.capture({ role: 'tool_call', tool_name: 'shell', tool_call_id: theirs.id });
    const read = (meta) => mcp.send('chat_events_list', {}, meta);
    expect(await read({ threadId: theirs.id })).toMatchObject({ isError: true });
    expect(await read({ threadId: theirs.id })).toEqual(await read({ threadId: newId() }));
    expect(await read({ 'claudecode/toolUseId': theirs.id })).toEqual(await read({ 'claudecode/toolUseId': newId() }));
    await expect(
      mcp.call('chat_capture', { event_id: 'e', role: 'user', content: 'x' }, { threadId: theirs.id }),
    ).rejects.toThrow('forbidden');
    await expect(
      mcp.call('chat_hook_event', { session_id: theirs.id, hook_event_name: 'Stop', turn_id: 't' }),
    ).rejects.toThrow('forbidden');
    expect((await theirs.list()).events).toHaveLength(1);
  });

  test("the owner's hooks and stdio server are one credential, and a token is another", async () => {
    const threadId = newId();
    await hookline.post({ session_id: threadId, hook_event_name: 'UserPromptSubmit', prompt: 'By hook' });
    const { isError = false } = await (await as('claude-code')).send('chat_events_list', {}, { threadId });
    expect(isError).toBe(transport === 'http');
  });
});

test('the session that started a stdio server is its thread until it ends', async () => {
  const session_id = newId();
  await shared.post({ session_id, hook_event_name: 'UserPromptSubmit', prompt: 'Before the clear' });
  await using mcp = await connectMcp(shared, {
    transport: 'stdio',
    client: 'claude-code',
    env: { CLAUDE_CODE_SESSION_ID: session_id },
  });
  expect(linesOf(await mcp.call('chat_events_list'))).toEqual([['user', 'Before the clear']]);
  await shared.post({ session_id, hook_event_name: 'SessionEnd', reason: 'clear' });
  await expect(mcp.call('chat_events_list')).rejects.toThrow('cannot tell which thread');
});

test('240 events a minute are shared by all the connections of a user, and outlast a restart', async () => {
  await using hookline = await startHookline();
  const threads = await Promise.all(
    TRANSPORTS.map(async (transport) => threadOn(await connectMcp(hookline, { transport }))),
  );
  const [, overStdio] = threads;
  await overStdio.capture({ event_id: 'first' });
  const sent = await Promise.allSettled(
    Array.from({ length: 249 }, (_, count) => threads[count % 2].capture({ content: `Line ${count}` })),
  );
  const refusals = sent.flatMap(({ reason }) => (reason ? [JSON.parse(reason.message).error] : []));
  expect(refusals).toHaveLength(10);
  for (const { code, message, retry_after_seconds } of refusals) {
    expect([code, retry_after_seconds > 0 && retry_after_seconds <= 60]).toEqual(['rate_limited', true]);
    expect(message).toContain(`Retry in ${retry_after_seconds} seconds`);
  }
  const totals = await Promise.all(threads.map(async ({ list }) => (await list()).last_sequence));
  expect(totals[0] + totals[1]).toBe(240);

  await hookline.hookline('down');
  await hookline.hookline('up');
  await expect(overStdio.hook('Stop', { turn_id: 't', last_assistant_message: 'Late' })).rejects.toThrow(
    'rate_limited',
  );
  expect((await overStdio.capture({ event_id: 'first' })).status).toBe('duplicate');
  await hookline.post({
    session_id: overStdio.id,
    hook_event_name: 'UserPromptSubmit',
    prompt: 'Hooks are not limited',
  });
  expect((await overStdio.list()).last_sequence).toBe(totals[1] + 1);
});

test('chat events from before the clock was set back do not count against the limit', async () => {
  await using hookline = await startHookline({ env: { HOOKLINE_DATABASE_URL: '' } });
  const thread = await threadOn(await connectMcp(hookline));
  await thread.capture({ event_id: 'first' });
  for (let doubling = 0; doubling < 8; doubling++)
    alterFile(
      hookline.paths.store,
      `insert into chat_arrivals select owner, ${Date.now() + 3_600_000} from chat_arrivals`,
    );
  expect((await thread.capture({ event_id: 'second' })).status).toBe('stored');
});

test('a transcript gives the same Chat, without its reasoning, and a capture of its words adds nothing', async () => {
  const claude = claudeSession();
  const thinking = claude.line('assistant', {
    message: { id: 'm0', role: 'assistant', content: [{ type: 'thinking', thinking: 'Hm' }] },
  });
  shared.write(claude.file, jsonLines([claude.prompt('List it'), thinking, claude.reply('m1', {}, 'One file')]));
  await shared.hookline('import');
  await using mcp = await connectMcp(shared, { transport: 'stdio', session: claude.id });
  await mcp.call('chat_capture', { event_id: 'e1', role: 'assistant', content: 'One file' });
  expect(linesOf(await mcp.call('chat_events_list'))).toEqual([
    ['user', 'List it'],
    ['assistant', 'One file'],
  ]);
});
