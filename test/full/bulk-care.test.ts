import { expect, test } from 'bun:test';
import { reasonIn, startGuarded } from '../support/guarded.ts';
import { claudeSession, jsonLines } from '../support/transcripts.ts';

const TURNS = 6000;

test('while a large session is rebuilt or forgotten, hooks are answered and a stop can be given', async () => {
  await using hookline = await startGuarded();
  const session = claudeSession({ id: 'large' });
  const turn = (_, number) => [
    session.prompt(`turn ${number} ${'words '.repeat(200)}`),
    session.call(`m${number}`, { input_tokens: 1 }, `c${number}`),
    session.result(`c${number}`, 'output '.repeat(200)),
  ];
  hookline.write(session.file, jsonLines(Array.from({ length: TURNS }, turn).flat()));
  await hookline.hookline('import');
  await hookline.graphql('mutation { compact }');
  const { pid } = hookline.info();

  let sent = 0;
  for (const [id, operation] of Object.entries({ s1: 'rebuild', s2: 'forget(scope: { sessionId: "large" })' })) {
    const call = () => hookline.post(hookline.call('ls', { session_id: id })).finally(() => sent++);
    await call();
    const job = hookline.graphql(`mutation { ${operation} { sessionCount } }`);
    const before = sent;
    let stop;
    while (Bun.peek.status(job) === 'pending') {
      await call();
      if (sent - before === 2) stop = hookline.graphql(`mutation { stopSession(sessionId: "${id}") { id } }`);
      await Bun.sleep(20);
    }
    await Promise.all([job, stop]);
    expect(sent - before).toBeGreaterThan(2);
    expect(reasonIn(await call())).toStartWith('runtime_stopped');
  }
  expect(hookline.info().pid).toBe(pid);
  const { stats } = await hookline.graphql('{ stats { totalHooks totalToolCalls totalSessions } }');
  expect(stats).toEqual({ totalHooks: sent, totalToolCalls: sent, totalSessions: 2 });
});
