import { expect, test } from 'bun:test';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { reasonIn, ruleText, startGuarded } from '../support/guarded.ts';
import { until } from '../support/scratch.ts';

const CODEX = { client: 'codex' };
const CONFIG = `notify = 'echo "$HOOKLINE_EVENT $HOOKLINE_SESSION" >> notices'\n[prices]\nflat = { input = 0, output = 1000 }`;

/** A model response that costs this many dollars. */
const spend = (h, usd, fields) =>
  h.post(
    h.event('PostModelRequest', {
      model: 'flat',
      response_id: crypto.randomUUID(),
      token_usage: { input_tokens: 0, output_tokens: usd * 1000 },
      ...fields,
    }),
    CODEX,
  );
const notices = (h) =>
  existsSync(join(h.home, 'notices'))
    ? h
        .read('notices')
        .trim()
        .split('\n')
        .map((line) => line.trim())
    : [];
const causes = async (h) => (await h.graphql('{ controls { cause } }')).controls.map(({ cause }) => cause);
const isDenied = async (h, fields) => reasonIn(await h.post(h.call('ls', fields), CODEX))?.split(':')[0];

test('a session is warned at 80% and stopped at its limit, and resume allows as much again', async () => {
  await using h = await startGuarded({ config: CONFIG, rules: '[limits]\nsession_usd = 10' });
  await spend(h, 8);
  await until(() => notices(h).includes('warning s1'));
  expect(await isDenied(h)).toBeUndefined();
  await spend(h, 3);
  await until(() => notices(h).includes('limit_reached s1'));
  expect([await isDenied(h), await isDenied(h, { session_id: 's2' })]).toEqual(['limit_reached', undefined]);

  expect(await h.hookline('resume', 's1')).toContain('has cost $11.00, and may spend $10.00 more');
  await spend(h, 1);
  expect(await h.session('budget { spentUsd ceilingUsd isNear }')).toEqual({
    budget: { spentUsd: 12, ceilingUsd: 21, isNear: false },
  });
  expect(await isDenied(h)).toBeUndefined();
  await spend(h, 9);
  await until(async () => (await isDenied(h)) === 'limit_reached');
});

test('the daily limit stops new sessions too, and applies as soon as it is set', async () => {
  await using h = await startGuarded({ config: CONFIG });
  await spend(h, 3);
  await spend(h, 3, { session_id: 's2' });
  await h.session('id');
  h.write('.hookline/rules.toml', '[limits]\ndaily_usd = 5');
  await until(async () => (await isDenied(h, { session_id: 'new' })) === 'limit_reached');
  const [{ until: end }] = (await h.graphql('{ controls { until } }')).controls;
  expect(end).toMatch(/:00\.000Z$/);
  expect(await h.hookline('resume', 'new')).toContain('may spend $5.00 more today');
  expect(await isDenied(h)).toBeUndefined();
});

test('an import stops no session of the past, and a model without a price is reported', async () => {
  await using h = await startGuarded({ config: CONFIG, rules: '[limits]\nsession_usd = 1' });
  const message = {
    id: 'm1',
    role: 'assistant',
    model: 'flat',
    content: [],
    usage: { input_tokens: 1, output_tokens: 9000 },
  };
  h.write(
    'old/past.jsonl',
    `${JSON.stringify({ type: 'assistant', sessionId: 'past', uuid: 'u', cwd: '/', timestamp: new Date().toISOString(), message })}\n`,
  );
  await h.hookline('import', join(h.home, 'old'));
  await spend(h, 5, { model: 'nobody-prices-this' });
  await until(async () => (await h.decisions('reason')).some(({ reason }) => reason.includes('nobody-prices-this')));
  expect(await h.session('costUsd', 'past')).toEqual({ costUsd: 9 });
  expect(await causes(h)).toEqual([]);
});

test('the same call with the same result is a loop; a changing result and polling are not', async () => {
  await using h = await startGuarded({ rules: `[limits]\nrepeated_call = 3\n${ruleText('deny', 'command = "rm"')}` });
  async function repeat(command, results, session_id = 's1') {
    for (const tool_response of results) {
      const call = h.call(command, { session_id });
      if (!(await h.post(call))) await h.post({ ...call, hook_event_name: 'PostToolUse', tool_response });
    }
  }
  await repeat('npm test', ['1', '2', '3', '3']);
  await repeat('sleep 5; curl localhost', ['no', 'no', 'no', 'no']);
  await repeat('tail -n 5 build.txt', ['', '', '', '']);
  expect(await causes(h)).toEqual([]);
  await repeat('npm test | tail -5', ['3', '3', '3']);
  expect(await isDenied(h)).toBe('limit_reached');
  await repeat('rm x', ['', '', '', ''], 'stubborn');
  expect(await causes(h)).toEqual(['REPEATED_CALL', 'REPEATED_CALL']);
});

test('notify and the live view tell of a session that needs a person, finishes, or shares a file', async () => {
  await using h = await startGuarded({ config: CONFIG });
  const watch = h.spawn(['hookline', 'sessions', '--watch']);
  const screen = [];
  watch.stdout.pipeTo(new WritableStream({ write: (chunk) => void screen.push(Buffer.from(chunk)) }));
  await until(() => screen.join('').includes('No session is live.'));

  const edit = { hook_event_name: 'PostToolUse', tool_name: 'Edit', tool_input: { file_path: '/shop/cart.ts' } };
  for (const session_id of ['s1', 's2', 's1']) await h.post(h.call('', { ...edit, session_id }));
  await h.post(h.call('make deploy', { hook_event_name: 'PermissionRequest' }));
  await h.post(h.event('Stop', { session_id: 's2' }));
  await h.graphql('mutation { pauseSession(sessionId: "s2") { id } }');
  await until(() =>
    [
      'edit the same file: /shop/cart.ts',
      's1 asks (in its terminal): make deploy',
      'needs you',
      'pause requested',
    ].every((text) => screen.join('').includes(text)),
  );
  await until(() => notices(h).length === 2);
  expect(notices(h).sort()).toEqual(['finished s2', 'needs_you s1']);
  expect((await h.decisions()).filter(({ rule }) => rule === 'shared-file')).toHaveLength(1);

  await h.post(h.event('SessionEnd', { session_id: 's2' }));
  expect(await h.graphql('{ fileConflicts { path } }')).toEqual({ fileConflicts: [] });
  await h.hookline('notify');
  expect(notices(h).at(-1)).toBe('test');
});
