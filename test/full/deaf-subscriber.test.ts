import { expect, test } from 'bun:test';
import { connect } from 'node:net';
import { complaintsOf, prompt } from '../support/care.ts';
import { startHookline } from '../support/daemon.ts';

test('a subscriber that never reads is dropped, and holds up no hook', async () => {
  await using hookline = await startHookline();
  const body = JSON.stringify({ query: 'subscription { hookRecorded { a: payload b: payload c: payload } }' });
  const headers = `authorization: Bearer ${hookline.info().token}\r\naccept: text/event-stream\r\ncontent-type: application/json`;
  const socket = connect(hookline.paths.socket).on('error', () => {});
  hookline.defer(() => socket.destroy());
  socket.write(
    `POST /graphql HTTP/1.1\r\nhost: hookline\r\n${headers}\r\ncontent-length: ${body.length}\r\n\r\n${body}`,
  );
  await new Promise((resolve) => socket.once('readable', resolve));

  const [senders, each] = [50, 240];
  await Promise.all(
    Array.from({ length: senders }, async (_, sender) => {
      for (let left = each; left > 0; left--) await hookline.post(prompt(`s${sender}`, 'x '.repeat(300)));
    }),
  );
  expect((await hookline.graphql('{ stats { totalHooks } }')).stats.totalHooks).toBe(senders * each);
  expect(await complaintsOf(hookline)).toContain('A subscriber was dropped');
});
