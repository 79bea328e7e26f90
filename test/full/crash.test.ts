import { expect, test } from 'bun:test';
import { startHookline } from '../support/daemon.ts';
import { until } from '../support/scratch.ts';

const numbersIn = async (hookline) =>
  (await hookline.graphql('{ hooks(limit: 1000) { prompt } }')).hooks
    .map((hook) => Number(hook.prompt))
    .sort((a, b) => a - b);
const untilReplaced = (hookline, pid) =>
  until(async () => {
    const status = JSON.parse(await hookline.hookline('status'));
    return status.running && status.pid !== pid;
  }, 120_000);
const prompt = (number) => ({
  session_id: `s${number % 7}`,
  hook_event_name: 'UserPromptSubmit',
  prompt: String(number),
});

test('killing the daemon in the middle of 500 parallel hooks loses and doubles nothing', async () => {
  await using hookline = await startHookline();
  const { pid } = hookline.info();
  const numbers = Array.from({ length: 500 }, (_, number) => number);
  const runs = [];
  for (const number of numbers) {
    runs.push(hookline.hook(prompt(number)));
    if (number !== 250) continue;
    await runs[100];
    process.kill(pid, 'SIGKILL');
  }
  expect(await Promise.all(runs)).toEqual(numbers.map(() => ({ code: 0, stdout: '', stderr: '' })));
  await untilReplaced(hookline, pid);
  expect(await numbersIn(hookline)).toEqual(numbers);
});

test('a daemon that hangs for good is replaced, and its events are stored', async () => {
  await using hookline = await startHookline();
  const { pid } = hookline.info();
  await hookline.hook(prompt(0));
  process.kill(pid, 'SIGSTOP');
  await hookline.hook(prompt(1));
  await untilReplaced(hookline, pid);
  expect(await numbersIn(hookline)).toEqual([0, 1]);
});
