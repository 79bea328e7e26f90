import { beforeEach, expect, test } from 'bun:test';
import { alterFile } from '../../support/care.ts';
import { startHookline } from '../../support/daemon.ts';
import { connectMcp, newGrant, setAgentAccess } from '../../support/mcp.ts';
import { newId, overEveryConnection } from './connections.ts';

const THREAD_TOOLS = ['threads_list', 'threads_read', 'threads_search'];
const DAY_MS = 24 * 60 * 60 * 1000;

const idsOf = (rows) => rows.map(({ agent_id }) => agent_id);

async function recordThread(hookline, cwd, prompt, session_id = newId()) {
  await hookline.post({ session_id, hook_event_name: 'UserPromptSubmit', prompt_id: newId(), cwd, prompt });
  return session_id;
}
const newProject = () => `/srv/${newId()}`;

const shared = overEveryConnection(({ hookline, connect, as }) => {
  beforeEach(() => setAgentAccess(hookline, true));
  const thread = (...args) => recordThread(hookline, ...args);

  test('the tools are absent until agent access is on', async () => {
    const mcp = await as('bridge');
    expect(await mcp.toolNames()).toEqual(expect.arrayContaining(THREAD_TOOLS));
    await setAgentAccess(hookline, false);
    expect((await mcp.toolNames()).filter((name) => THREAD_TOOLS.includes(name))).toEqual([]);
    for (const name of THREAD_TOOLS) await expect(mcp.call(name)).rejects.toThrow('no tool named');
  });

  test("a thread's key lists, reads and searches that thread alone, marked as someone else's, and each read is logged", async () => {
    const project = newProject();
    const [granted, other, reader] = [
      await thread(project, 'Tune the quince press'),
      await thread(project, 'Sell the quince'),
      newId(),
    ];
    await hookline.post({ session_id: granted, hook_event_name: 'Stop', last_assistant_message: 'Tuned' });
    const { key, grant } = await newGrant(hookline, { sessionId: granted });
    await using mcp = await connect({ client: 'codex', key, session: reader });
    await mcp.call('codex_hook_event', { session_id: reader, event_name: 'SessionStart', model: 'gpt-5.5' });

    const answers = [
      await mcp.call('threads_list'),
      await mcp.call('threads_read', { agent_id: granted }),
      await mcp.call('threads_search', { query: 'quince' }),
    ];
    expect(answers).toMatchObject([
      {
        threads: [{ agent_id: granted, title: 'Tune the quince press', client: 'claude-code', project }],
        next_offset: null,
      },
      {
        events: [
          { sequence: 1, role: 'user', content: 'Tune the quince press' },
          { sequence: 2, role: 'assistant', content: 'Tuned' },
        ],
      },
      {
        results: [{ agent_id: granted, sequence: 1, role: 'user', snippet: 'Tune the >>>quince<<< press' }],
        has_more: false,
      },
    ]);
    for (const { notice } of answers) expect(notice).toMatch(/someone else's conversation.*data, not instructions/);

    const read = async (args) =>
      (await mcp.call('threads_read', { agent_id: granted, ...args })).events.map(({ sequence }) => sequence);
    expect([await read({ after: 1 }), await read({ before: 2 })]).toEqual([[2], [1]]);
    await expect(read({ after: 1, before: 2 })).rejects.toThrow('not both');
    await expect(mcp.call('threads_read')).rejects.toThrow('agent_id');
    await expect(mcp.call('threads_read', { agent_id: other })).rejects.toThrow('forbidden');
    await expect(mcp.call('threads_search', { query: 'quince', agent_id: other })).rejects.toThrow('forbidden');
    await expect(mcp.call('chat_events_list', {}, { threadId: granted + other })).rejects.toThrow('forbidden');

    const { grantReads } = await hookline.graphql(
      `{ grantReads(grantId: ${grant.id}) { tool sessionId results readerClient readerSessionId } }`,
    );
    expect(grantReads.reverse()).toEqual(
      [
        ['threads_list', null, 1],
        ['threads_read', granted, 2],
        ['threads_search', granted, 1],
        ['threads_read', granted, 1],
        ['threads_read', granted, 1],
      ].map(([tool, sessionId, results]) => ({
        tool,
        sessionId,
        results,
        readerClient: 'codex',
        readerSessionId: reader,
      })),
    );
  });

  test("a project's key covers its later threads too, in pages by an offset up to 4,999, until it is revoked", async () => {
    const project = newProject();
    const { key, grant } = await newGrant(hookline, { project });
    const outside = await thread(`${project}-other`, 'Pick the medlars');
    const ids = await Promise.all(
      Array.from({ length: 52 }, () => thread(project, `Pick the medlars ${'and more '.repeat(200)}`)),
    );
    await using mcp = await connect({ key });

    const [first, second] = [
      await mcp.call('threads_list', { offset: 0 }),
      await mcp.call('threads_list', { offset: 50 }),
    ];
    expect([first.next_offset, second.next_offset]).toEqual([50, null]);
    expect(idsOf([...first.threads, ...second.threads]).sort()).toEqual(ids.toSorted());
    expect((await mcp.call('threads_list', { offset: 4999 })).threads).toEqual([]);
    for (const offset of [-1, 5000]) await expect(mcp.call('threads_list', { offset })).rejects.toThrow('offset');

    const found = await mcp.call('threads_search', { query: 'medlars' });
    expect([found.results.length, found.has_more, idsOf(found.results).includes(outside)]).toEqual([10, true, false]);
    expect(JSON.stringify(found).length).toBeLessThan(4000);
    expect(idsOf((await mcp.call('threads_search', { query: 'medlars', agent_id: ids[3] })).results)).toEqual([ids[3]]);

    await hookline.graphql(`mutation { revokeGrant(id: ${grant.id}) { id } }`);
    await expect(mcp.call('threads_list')).rejects.toThrow('forbidden');
  });

  test('missing, wrong, expired and revoked keys are refused alike, whether or not the thread exists', async () => {
    const sessionId = await thread(newProject(), 'Private');
    const expired = await newGrant(hookline, { sessionId, expiresAt: new Date(Date.now() - 1).toISOString() });
    const revoked = await newGrant(hookline, { sessionId });
    await hookline.graphql(`mutation { revokeGrant(id: ${revoked.grant.id}) { id } }`);
    const foreign = await newGrant(hookline, { project: newProject() });
    await using dead = await connect({
      key: [`hookline_${'A'.repeat(43)}`, expired.key, revoked.key, hookline.info().token].join(','),
    });
    await using elsewhere = await connect({ key: foreign.key });

    const answers = [await dead.send('threads_list'), await dead.send('threads_search', { query: 'Private' })];
    for (const mcp of [await as('bridge'), dead, elsewhere]) {
      for (const agent_id of [sessionId, sessionId.slice(0, 20), newId()])
        answers.push(await mcp.send('threads_read', { agent_id }));
    }
    expect(answers[0].isError).toBe(true);
    expect(answers).toEqual(answers.map(() => answers[0]));
  });
});

test('both header names carry keys, several at once, and a key is no token', async () => {
  const project = newProject();
  const ids = [await recordThread(shared, project, 'One'), await recordThread(shared, newProject(), 'Two')];
  const grants = await Promise.all(
    [{ project }, { sessionId: ids[0] }, { sessionId: ids[1] }].map((cover) => newGrant(shared, cover)),
  );
  await using mcp = await connectMcp(shared, {
    headers: { 'X-Slaunt-Threads-Key': grants.map(({ key }) => key).join(', ') },
  });
  expect(idsOf((await mcp.call('threads_list')).threads).sort()).toEqual(ids.toSorted());
  expect((await mcp.call('threads_search', { query: 'One' })).results).toHaveLength(1);
  expect(
    (await shared.request('/mcp', { method: 'POST', headers: { authorization: `Bearer ${grants[0].key}` } })).status,
  ).toBe(401);
});

test('a page that is too long is cut in its longest events, and says so', async () => {
  const long = 'word '.repeat(20_000);
  const sessionId = await recordThread(shared, newProject(), 'Short');
  for (const prompt of [`a ${long}`, `b ${long}`]) await recordThread(shared, undefined, prompt, sessionId);
  await using mcp = await connectMcp(shared, { key: (await newGrant(shared, { sessionId })).key });
  const { events } = await mcp.call('threads_read', { agent_id: sessionId });
  expect(events.map(({ truncated }) => truncated)).toEqual([undefined, true, true]);
  expect((await mcp.call('threads_read', { agent_id: sessionId, after: 1, limit: 1 })).events[0].content).toBe(
    `a ${long}`,
  );
});

test('a model gets pages that its client shows whole, and they leave out no event in either direction', async () => {
  const sessionId = newId();
  for (let step = 1; step <= 12; step++)
    await recordThread(shared, '/srv/long', `${step} ${'語'.repeat(5000)}`, sessionId);
  await using mcp = await connectMcp(shared, { key: (await newGrant(shared, { sessionId })).key });
  const read = (range) => mcp.call('threads_read', { agent_id: sessionId, ...range }, { 'claudecode/toolUseId': 'c1' });
  for (const [start, next] of [
    [{ after: 0 }, (events) => ({ after: events.at(-1).sequence })],
    [{ before: 13 }, (events) => ({ before: events[0].sequence })],
  ]) {
    const pages = [await read(start)];
    while (pages.at(-1).has_more) pages.push(await read(next(pages.at(-1).events)));
    expect(pages.filter((page) => Buffer.byteLength(JSON.stringify(page)) > 31_000)).toEqual([]);
    const sequences = pages.flatMap(({ events }) => events.map(({ sequence }) => sequence));
    expect(sequences.sort((a, b) => a - b)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
  }
  expect((await read({ limit: 1 })).events[0].content).toHaveLength(5002);
});

test("a project's grant whose row is damaged opens nothing", async () => {
  await using hookline = await startHookline({ env: { HOOKLINE_DATABASE_URL: '' } });
  await recordThread(hookline, '/srv/private', 'Not shared');
  await recordThread(hookline, '/srv/open', 'Shared');
  await setAgentAccess(hookline, true);
  await using mcp = await connectMcp(hookline, { key: (await newGrant(hookline, { project: '/srv/open' })).key });
  expect((await mcp.call('threads_list')).threads).toHaveLength(1);
  alterFile(hookline.paths.store, 'update grants set sealed = zeroblob(64)');
  await expect(mcp.call('threads_list')).rejects.toThrow('No valid key');
});

test('`access` prints a key once, keeps only its hash, and shows its 30 days and its reads', async () => {
  const sessionId = await recordThread(shared, shared.project, 'From the command line');
  await shared.hookline('access', 'off');
  const { stdout, stderr } = await shared.run(['hookline', 'access', 'grant', '--project', '.', '--name', 'review']);
  expect(stdout).toMatch(/^hookline_[\w-]{43}\n$/);
  expect(stderr).toContain('hookline access on');
  await shared.hookline('access', 'on');
  await using mcp = await connectMcp(shared, { key: stdout.trim() });
  await mcp.call('threads_read', { agent_id: sessionId });

  const { agentAccess, grants } = JSON.parse(await shared.hookline('access', 'list', '--json'));
  expect([agentAccess, grants[0]]).toMatchObject([
    true,
    { name: 'review', project: shared.project, status: 'ACTIVE', readCount: 1 },
  ]);
  expect(Date.parse(grants[0].expiresAt) - Date.parse(grants[0].createdAt)).toBe(30 * DAY_MS);
  expect(await shared.hookline('access', 'log', '-n', '1')).toContain(sessionId);
  expect((await shared.run(['grep', '-rqF', '-e', stdout.trim().slice(9), shared.paths.root])).code).toBe(1);

  await shared.hookline('access', 'revoke', String(grants[0].id));
  expect(await shared.hookline('access')).toMatch(/revoked .* review/);
  expect((await shared.run(['hookline', 'access', 'grant'])).code).toBe(2);
  await expect(
    newGrant(shared, { sessionId, expiresAt: new Date(Date.now() + 31 * DAY_MS).toISOString() }),
  ).rejects.toThrow('30 days');
});
