import { afterAll, beforeAll, expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { launchChromium, linkOf, openTab, seriousFindings, settled } from '../support/browser.ts';
import { openRig } from '../support/clients/rig.ts';
import { startHookline } from '../support/daemon.ts';
import { startDemo } from '../support/demo.ts';
import { openDesk } from '../support/desk.ts';
import { until } from '../support/scratch.ts';

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

/** Sends one session's hooks. */
function sessionOn(hookline, session_id) {
  const send = (hook_event_name, fields) =>
    hookline.post({ session_id, cwd: hookline.project, hook_event_name, ...fields });
  return {
    send,
    prompt: (prompt) => send('UserPromptSubmit', { prompt }),
    start: (tool_use_id, tool_input, tool_name = 'Bash') => send('PreToolUse', { tool_use_id, tool_name, tool_input }),
    call: (tool_use_id, tool_input, tool_response, tool_name = 'Bash') =>
      send('PostToolUse', { tool_use_id, tool_name, tool_input, tool_response }),
  };
}

const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const ASK_RULES =
  '[[rule]]\nname = "publishing"\naction = "ask"\ncommand = "npm publish"\n\n[[rule]]\nname = "schema"\naction = "ask"\npath = "**/schema.sql"\n';

test('a link signs in once, the form takes a token, and signing out holds', async () => {
  await using hookline = await startHookline();
  const link = await linkOf(hookline);
  await using first = await openTab(browser, link);
  await first.getByText('No agent is running').waitFor();
  expect([first.url().includes('sign-in'), await first.evaluate(() => document.cookie)]).toEqual([false, '']);

  await using second = await openTab(browser, link);
  await second.getByText('This link has been used').waitFor();
  expect(await seriousFindings(second)).toEqual([]);
  await second.getByLabel('Token').fill(await hookline.hookline('token'));
  await second.keyboard.press('Enter');
  await second.getByText('No agent is running').waitFor();

  await button(second, 'Preferences').click();
  await button(second, 'Sign out').click();
  await second.getByLabel('Token').waitFor();
});

test('the file that `open` hands to the browser signs it in, and what another port is then sent opens nothing', async () => {
  await using hookline = await startHookline();
  hookline.write('browser', '#!/bin/sh\necho "$1" > opened.part && mv opened.part opened\n', { mode: 0o755 });
  await hookline.run(['hookline', 'open'], { env: { BROWSER: `${hookline.home}/browser` } });
  await until(() => hookline.has('opened'));
  await using context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(hookline.read('shop/opened').trim(), { waitUntil: 'commit' });
  await page.getByText('No agent is running').waitFor();

  using neighbour = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    fetch: ({ headers }) => new Response(headers.get('cookie')),
  });
  const cookie = await (await page.goto(neighbour.url.href)).text();
  expect([cookie, await page.evaluate(() => localStorage.length)]).toEqual([expect.stringMatching(/^hookline/), 0]);
  expect((await fetch(`${hookline.info().url}/status`, { headers: { cookie } })).status).toBe(401);
  await page.goto(hookline.info().url);
  await page.getByText('No agent is running').waitFor();
});

test('live events appear, in more tabs than a browser has connections, and after the daemon was away', async () => {
  await using hookline = await startHookline();
  const session = sessionOn(hookline, 'live');
  await using page = await openTab(browser, await linkOf(hookline));
  await page.getByText('No agent is running').waitFor();
  // With the clock's refreshes out of the way, only the live connection can bring the news.
  await page.context().addInitScript(() => {
    globalThis.setInterval = () => 0;
  });
  await page.reload();
  const tabs = [page];
  while (tabs.length < 7) {
    tabs.push(await page.context().newPage());
    await tabs.at(-1).goto('/');
  }
  for (const tab of tabs) await tab.getByText('No agent is running').waitFor();
  await session.prompt('Tidy the imports');
  await session.start('call-1', { command: 'npm run tidy' });
  for (const tab of tabs)
    await tab.getByRole('article', { name: 'Tidy the imports' }).getByText('npm run tidy').waitFor();

  const last = tabs.pop();
  for (const tab of tabs) await tab.close();
  await last.getByRole('link', { name: 'Tidy the imports' }).click();
  await session.send('Stop', { last_assistant_message: 'All **tidy** now.' });
  await last.locator('.prose strong', { hasText: 'tidy' }).waitFor();

  const env = { HOOKLINE_PORT: new URL(hookline.info().url).port };
  await hookline.hookline('down');
  await last.getByText('Connection lost').waitFor();
  await hookline.hook({ session_id: 'live', hook_event_name: 'UserPromptSubmit', prompt: 'Sent while it was away' });
  await hookline.run(['hookline', 'up'], { env });
  await last.getByText('Sent while it was away').waitFor();
  await last.getByText('Connection lost').waitFor({ state: 'detached' });
});

test.each(['claude-code', 'codex'])("Stop on the page blocks the real %s's next call", async (client) => {
  async function stop() {
    const card = page.getByRole('article', { name: 'Clean up' });
    await button(card, 'Stop').click();
    await button(card, 'Resume').waitFor();
  }
  await using rig = openRig({
    'Clean up': [{ shell: 'touch first' }, { before: stop, shell: 'touch second' }, { say: 'Done.' }],
  });
  await rig.install();
  await using page = await openTab(browser, await linkOf(rig));
  await rig.clients[client].run('Clean up');
  expect([rig.has('first'), rig.has('second')]).toEqual([true, false]);
  await page.goto('/guard');
  await page.getByRole('row', { name: /Deny.*touch second/ }).waitFor();
});

test('a request comes first with its exact command or diff, is counted in the title, and is approved or denied', async () => {
  await using hookline = await startHookline();
  hookline.write('.hookline/rules.toml', ASK_RULES);
  await sessionOn(hookline, 'busy').prompt('Keep working');
  const session = sessionOn(hookline, 'asking');
  await session.prompt('Ship it');
  await until(
    async () => (await hookline.graphql('{ ruleFiles { rules { name } } }')).ruleFiles[0]?.rules.length === 2,
  );
  await using page = await openTab(browser, await linkOf(hookline));

  const publishing = session.start('call-1', {
    command: 'npm publish --tag "next\u202e\u{e0041}" \\\r\nls',
    dangerouslyDisableSandbox: true,
  });
  const card = page.getByRole('article').first();
  await card.getByText('npm publish --tag "next‹U+202E›‹U+E0041›" \\‹U+000D›').waitFor();
  await card.getByText('dangerouslyDisableSandbox: true').waitFor();
  await until(async () => (await page.title()).startsWith('(1) '));
  await button(card, 'Approve').focus();
  await page.keyboard.press('Enter');
  expect(JSON.stringify((await publishing) ?? {})).not.toContain('deny');
  await until(async () => (await page.title()) === 'Now · Hookline');

  const editing = session.start(
    'call-2',
    { file_path: `${hookline.project}/schema.sql`, old_string: 'keep table', new_string: 'drop table' },
    'Edit',
  );
  await card.locator('.added', { hasText: 'drop table' }).waitFor();
  await card.getByLabel('Reason, if you deny').fill('We need that table');
  await button(card, 'Deny').click();
  expect(JSON.stringify(await editing)).toMatch(/approval_denied.*We need that table/);
});

test('a request that outlasts its session still has its card, and is counted in the title', async () => {
  await using hookline = await startHookline();
  const session = sessionOn(hookline, 'gone');
  await session.prompt('Lift the stop');
  await session.start('call-1', { command: 'hookline resume --all' });
  await session.send('SessionEnd');
  await using page = await openTab(browser, await linkOf(hookline));
  await button(page.getByRole('article', { name: 'Lift the stop' }), 'Approve').waitFor();
  await until(async () => (await page.title()).startsWith('(1) '));
});

test('Pause holds a call until Resume, and Stop all reaches a session that starts later', async () => {
  await using hookline = await startHookline();
  const session = sessionOn(hookline, 'held');
  await session.prompt('Long job');
  await using page = await openTab(browser, await linkOf(hookline));
  await button(page, 'Pause').click();
  await page.getByRole('article').getByText('Pause requested').waitFor();
  const call = session.start('call-1', { command: 'ls' });
  await page.getByRole('article').getByText('Paused').waitFor();
  expect(Bun.peek.status(call)).toBe('pending');
  await button(page, 'Resume').click();
  expect(await call).toBeUndefined();

  await button(page, 'Stop all').click();
  await button(page, 'Resume all').waitFor();
  expect(JSON.stringify(await sessionOn(hookline, 'later').start('call-2', { command: 'ls' }))).toContain(
    'runtime_stopped',
  );
});

test('a search result leads to its place deep in a long session, unfolded and marked', async () => {
  await using hookline = await startHookline();
  const session = sessionOn(hookline, 'long');
  await session.prompt('Read the logs');
  const log = `${'an ordinary line\n'.repeat(200)}the quokka escaped\n${'an ordinary line\n'.repeat(50)}`;
  for (let step = 0; step < 400; step++)
    await session.call(`call-${step}`, { command: `cat ${step}.log` }, step === 250 ? log : 'nothing');
  await using page = await openTab(browser, await linkOf(hookline));
  await settled(page);
  await page.keyboard.press('/');
  await page.getByRole('searchbox').first().fill('quokka');
  await page.locator('mark', { hasText: 'quokka' }).click();
  await page.locator('.spotlight').getByText('cat 250.log').first().waitFor();
  await page.waitForFunction(() => {
    const [range] = CSS.highlights.get('sought') ?? [];
    const box = range?.getBoundingClientRect();
    return String(range) === 'quokka' && box.top > 0 && box.bottom < innerHeight;
  });
  expect(await page.locator('.chat-row').count()).toBeLessThan(150);

  await page.goBack();
  expect(await page.getByRole('searchbox').first().inputValue()).toBe('quokka');
  await page.goto('/sessions/long');
  await page.getByText('cat 399.log').waitFor();
  await session.call('call-400', { command: 'cat newest.log' }, '');
  await page.waitForFunction(() =>
    [...document.querySelectorAll('.chat-call')].some(
      (row) => row.textContent.includes('newest') && row.getBoundingClientRect().bottom <= innerHeight,
    ),
  );
  await button(page, 'Go to the start').click();
  await page.getByText('cat 0.log', { exact: true }).waitFor();
});

test('a key from Agent access opens the thread over MCP until it is revoked, and the session exports', async () => {
  await using hookline = await startHookline();
  await sessionOn(hookline, 'shared-thread').prompt('Plan the migration');
  const token = (await hookline.hookline('token', 'create', '--client', 'bridge')).trim();
  async function threadsFor(key) {
    const headers = {
      authorization: `Bearer ${token}`,
      'x-hookline-threads-key': key,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    };
    const body = JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'threads_list', arguments: {} },
    });
    return (await hookline.request('/mcp', { method: 'POST', headers, body })).text();
  }

  await using page = await openTab(browser, await linkOf(hookline));
  await page.getByRole('link', { name: 'Plan the migration' }).click();
  await button(page, 'Agent access').click();
  await button(page, 'Turn on').click();
  await button(page, 'Issue key').click();
  const key = await page.getByLabel('The new key').textContent();
  expect(await threadsFor(key)).toContain('Plan the migration');
  expect(await seriousFindings(page)).toEqual([]);
  await button(page, 'Revoke').click();
  await page.getByText('Revoked').waitFor();
  expect(await threadsFor(key)).not.toContain('Plan the migration');

  await page.keyboard.press('Escape');
  await button(page, 'Export').click();
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download Markdown').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toBe(await hookline.hookline('export', 'shared-thread'));
});

test('markup in a prompt, a reply, a command, an output or a file name stays text', async () => {
  await using hookline = await startHookline();
  const elsewhere = 'http://127.0.0.1:9';
  const tag = '<img src=x onerror="globalThis.ran=1">';
  const markup = `${tag} <script>globalThis.ran=1</script> <style>*{display:none}</style>\n\n![seen](${elsewhere}/pixel.png) [click](javascript:globalThis.ran=1) [here](/sign-out)\n\n<iframe src="${elsewhere}"></iframe>\n\n\`\`\`html\n${tag}\n\`\`\``;
  const id = 'odd/<b>id%20?#';
  const session = sessionOn(hookline, id);
  await session.prompt(markup);
  await session.call('call-1', { command: `echo '${tag}'` }, markup);
  await session.call('call-2', { file_path: `/work/${tag}.html`, content: markup }, 'Saved', 'Write');
  for (const text of ['>'.repeat(20_000), `${'- '.repeat(10_000)}deep`, markup]) {
    await session.send('Stop', { last_assistant_message: text });
  }

  await using page = await openTab(browser, await linkOf(hookline));
  await page.getByRole('article').getByRole('heading').getByRole('link').click();
  await page.locator('.chat-reply', { hasText: 'onerror=' }).waitFor();
  await page.locator('.chat-reply', { hasText: 'deep' }).waitFor();
  const path = new URL(page.url()).pathname;
  for (const view of [
    '/',
    '/sessions',
    '/search?q=onerror',
    `${path}?call=call-1`,
    `${path}/timeline?call=call-1`,
    `${path}/files`,
    `${path}/events`,
  ]) {
    await page.goto(view);
    await page.locator('main').getByText('onerror=').first().waitFor();
    for (const summary of await page.locator('summary').all()) await summary.click();
    await settled(page);
    const active = page.locator(
      'main :is(img, script, style, iframe, b, [onerror], a[href^="javascript"], a[href="/sign-out"])',
    );
    expect([view, await active.count(), await page.evaluate(() => globalThis.ran)]).toEqual([view, 0, undefined]);
  }
});

test('a rule is tried on history, and the playground runs a query and explores the schema', async () => {
  await using hookline = await startHookline();
  const session = sessionOn(hookline, 'pushed');
  await session.call('call-1', { command: 'git push origin main' }, '');
  await session.call('call-2', { command: 'git status' }, '');
  await using page = await openTab(browser, await linkOf(hookline));
  await settled(page);
  await page.goto('/guard?tab=rules');
  await button(page, 'Try on history').click();
  await page.getByText('1 match in all 2 calls').waitFor();
  await page.getByRole('link', { name: 'git push origin main' }).waitFor();

  await page.goto('/playground');
  await button(page, 'sessionCount').click();
  await button(page, 'Run').click();
  await page.getByText('"sessionCount": 1').waitFor();
  await page.getByRole('link', { name: 'Session', exact: true }).first().click();
  await page.getByText('gitBranch').waitFor();
});

test("an admin sees owners, stops the right one of two sessions with one id, and reads no member's content", async () => {
  await using hookline = await startHookline();
  const headers = { authorization: `Bearer ${(await hookline.hookline('user', 'add', 'member')).trim()}` };
  const call = { session_id: 'twin', hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'ls' } };
  await sessionOn(hookline, 'twin').prompt('My own task');
  await hookline.post(
    { session_id: 'twin', hook_event_name: 'UserPromptSubmit', prompt: 'A private task' },
    { headers },
  );
  await using page = await openTab(browser, await linkOf(hookline));
  const card = page.getByRole('article').filter({ has: page.getByTitle('Owner').getByText('member') });
  await button(card, 'Stop').click();
  await button(card, 'Resume').waitFor();
  expect(JSON.stringify(await hookline.post({ ...call, tool_use_id: 'a' }, { headers }))).toContain('runtime_stopped');
  expect(await hookline.post({ ...call, tool_use_id: 'b' })).toBeUndefined();

  await card.getByRole('heading').getByRole('link').click();
  await page.getByText('not yours to read').waitFor();
  expect(await page.content()).not.toContain('private task');
});

test('desktop notifications come only once they are turned on, and hold no content', async () => {
  await using hookline = await startHookline();
  await using page = await openTab(browser, await linkOf(hookline), { permissions: ['notifications'] });
  await page.getByText('No agent is running').waitFor();
  await page.evaluate(() => {
    globalThis.told = [];
    document.hasFocus = () => false;
    globalThis.Notification = new Proxy(Notification, {
      construct: (Real, given) => globalThis.told.push(given) && new Real(...given),
    });
  });
  async function ask(id, waiting) {
    await sessionOn(hookline, id).prompt('A private task');
    await sessionOn(hookline, id).start(`${id}-call`, { questions: [] }, 'AskUserQuestion');
    await until(async () => (await page.title()).startsWith(`(${waiting}) `));
  }
  await ask('first', 1);
  await button(page, 'Preferences').click();
  await button(page, 'On').click();
  await page.getByRole('button', { name: 'On', exact: true, pressed: true }).waitFor();
  await ask('second', 2);
  expect(await page.evaluate(() => globalThis.told)).toEqual([
    ['Has a question', { body: 'A session in shop is waiting.', tag: expect.stringContaining('second') }],
  ]);
});

test('every view passes axe and fits its width, wide and light, and narrow and dark', async () => {
  await using desk = openDesk();
  await using page = await openTab(browser, (await startDemo(desk)).link, { reducedMotion: 'reduce' });
  await page.getByText('Sample data.').waitFor();
  await button(page, 'Approve').nth(1).waitFor();
  const session = await page
    .getByRole('link', { name: /cart totals/ })
    .first()
    .getAttribute('href');
  const views = [
    '/',
    '/sessions',
    session,
    `${session}/timeline`,
    `${session}/files`,
    `${session}/events`,
    '/search?q=test',
    '/usage',
    '/guard',
    '/guard?tab=rules',
    '/diagnostics',
    '/playground',
    '/sessions/none',
  ];
  for (const view of views) {
    await page.goto(view);
    for (const [width, colorScheme] of [
      [1280, 'light'],
      [400, 'dark'],
    ]) {
      await page.setViewportSize({ width, height: 800 });
      await page.emulateMedia({ colorScheme });
      await settled(page);
      expect([view, width, await seriousFindings(page)]).toEqual([view, width, []]);
      const overflowing = await page.$$eval('html, main, .panel', (all) =>
        all.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.outerHTML.slice(0, 100)),
      );
      expect([view, width, overflowing]).toEqual([view, width, []]);
    }
  }
}, 400_000);
