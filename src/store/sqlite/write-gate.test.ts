import { expect, test } from 'bun:test';
import { isOutage } from '../outage.ts';
import { gated } from './write-gate.ts';

test('a write waits for bulk work, and goes before the next piece', async () => {
  const order = [];
  const { transact, yieldTo } = gated(async (work) => work());
  let write;
  await yieldTo(async () => {
    write = transact(async () => order.push('write'));
    await new Promise(setImmediate);
    order.push('first piece');
  });
  await yieldTo(async () => order.push('second piece'));
  await write;
  expect(order).toEqual(['first piece', 'write', 'second piece']);
});

test('behind bulk work that does not end, a write fails as in an outage', async () => {
  const { transact, yieldTo } = gated(async (work) => work());
  expect(await yieldTo(() => transact(async () => 'written').catch(isOutage))).toBe(true);
  expect(await transact(async () => 'written')).toBe('written');
});
