import { afterAll, beforeAll, describe, expect, test } from 'bun:test';
import { startHookline } from '../support/daemon.ts';
import { searchOn } from '../support/search.ts';

describe('search', () => {
  const START = Date.parse('2027-01-01T10:00:00Z');
  let hookline;
  let posted = 0;
  const post = (session_id, hook_event_name, fields, client) =>
    hookline.post(
      { session_id, hook_event_name, cwd: `/work/${session_id}`, ...fields },
      { at: START + 1000 * ++posted, client },
    );
  const search = (...args) => searchOn(hookline, ...args);
  const snippets = async (...args) => (await search(...args)).map((hit) => hit.snippet);

  beforeAll(async () => {
    hookline = await startHookline();
    await post('shop', 'UserPromptSubmit', { prompt: '打开cart页面的价格' });
    const call = { tool_name: 'Bash', tool_use_id: 'call-1', tool_input: { command: 'rm -rf src/foo-bar.ts' } };
    await post('shop', 'PreToolUse', call);
    await post('shop', 'PostToolUse', { ...call, tool_response: { stdout: 'getUserName: two\nwords \u001b[2J' } });
    await post('shop', 'Stop', { last_assistant_message: 'if (a AND (b)) => words two, foo bar ts' });
    await post('blog', 'UserPromptSubmit', { prompt: 'Draw a cartoon of the CART' }, 'codex');
  });
  afterAll(() => hookline[Symbol.asyncDispose]());

  test.each([
    ['价格', ['打开cart页面的>>>价格<<<']],
    ['cart', ['Draw a cartoon of the >>>CART<<<', '打开>>>cart<<<页面的价格']],
    ['foo-bar.ts', ['rm -rf src/>>>foo-bar.ts<<<']],
    ['rm -rf', ['>>>rm -rf<<< src/foo-bar.ts']],
    ['"two words"', ['getUserName: >>>two words<<< \u001b[2J']],
    ['a AND (', ['if (>>>a AND (<<<b)) => words two, foo bar ts']],
    ['userName', ['get>>>UserName<<<: two words \u001b[2J']],
    ['=>', ['if (a AND (b)) >>>=><<< words two, foo bar ts']],
    ['artoo', []],
    ['command', []],
    ['cart words', []],
    ['" * NEAR( OR \'', []],
  ])('%s', async (query, expected) => expect(await snippets(query)).toEqual(expected));

  test('a result says where it is', async () => {
    expect(await search('getUserName')).toMatchObject([
      {
        sessionId: 'shop',
        matchField: 'toolResponse',
        toolName: 'Bash',
        callId: 'call-1',
        sequence: 3,
        hook: { eventName: 'PostToolUse' },
      },
    ]);
  });

  test.each([
    ['cart', { sessionId: 'sho' }, ['prompt']],
    ['cart', { sessionId: 'nobody' }, []],
    ['cart', { project: '/work/blog' }, ['prompt']],
    ['cart', { cwd: '/work/shop' }, ['prompt']],
    ['foo', { client: 'codex' }, []],
    ['foo', { tool: 'bash' }, ['toolInput']],
    ['foo', { role: 'ASSISTANT' }, ['lastAssistantMessage']],
    ['foo', { since: new Date(START + 4000).toISOString() }, ['lastAssistantMessage']],
    ['foo', { until: new Date(START + 4000).toISOString() }, ['toolInput']],
  ])('%s with %j', async (query, filter, fields) => {
    expect((await search(query, filter)).map((hit) => hit.matchField)).toEqual(fields);
  });

  test('a scan finds parts of words and patterns', async () => {
    expect(await snippets('artoo', {}, 'SUBSTRING')).toEqual(['Draw a c>>>artoo<<<n of the CART']);
    expect(await snippets('^rm -\\w+', { tool: 'Bash' }, 'REGEX')).toEqual(['>>>rm -rf<<< src/foo-bar.ts']);
  });

  test('a bad search is refused with its cause', async () => {
    await expect(search(' ')).rejects.toThrow('empty');
    await expect(search('a'.repeat(1001))).rejects.toThrow('1000 characters');
    await expect(search('(', {}, 'REGEX')).rejects.toThrow('Invalid regular expression');
    await expect(hookline.graphql('{ searchPaged(query: "a", after: "x") { backlog } }')).rejects.toThrow('cursor');
  });

  test('the command prints safe text, JSON, and the way to the next page', async () => {
    expect(await hookline.hookline('search', 'two', 'words', '--tool', 'Bash', '--in', 'output')).toMatch(
      /^shop .* shop {2}Bash output\n {2}getUserName: two words ␛\[2J\n$/,
    );
    expect(await hookline.hookline('search', '--until', '2026-12-30', '--', 'rm', '-rf')).toContain('Nothing found');
    const first = await hookline.run(['hookline', 'search', 'cart', '-n', '1', '--json']);
    const second = await hookline.hookline(
      'search',
      'cart',
      '--json',
      '--after',
      /--after (\S+)/.exec(first.stderr)[1],
    );
    expect([first.stdout, second].flatMap((json) => JSON.parse(json).map((hit) => hit.sessionId))).toEqual([
      'blog',
      'shop',
    ]);
    expect(await hookline.run(['hookline', 'search', 'cart', '--session', 'nobody'])).toMatchObject({
      code: 1,
      stdout: '',
    });
    expect(await hookline.run(['hookline', 'search', 'a', '--regex', '--substring'])).toMatchObject({ code: 2 });
  });

  test('an event is found as soon as it is recorded, and its secret never', async () => {
    const token = `ghp_${'q7Zr2LmX9'.repeat(4)}`;
    for (const word of ['quokka', 'wombat']) {
      await post('zoo', 'UserPromptSubmit', { prompt: `${word}\n${token}` });
      expect(await snippets(word)).toEqual([`>>>${word}<<< [REDACTED:github]`]);
    }
    expect(await search('quokka')).toHaveLength(1);
    expect(await search(token)).toEqual([]);
  });
});
