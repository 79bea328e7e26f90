// The load generator shares the cores with what it measures, so it writes ready-made requests to plain sockets.
import { HOOK_HEADERS, newEventId } from '../src/model/hook-event.ts';

export function hookRequest({ at, text }: { at: number; text: string }): Buffer {
  const headers = [
    `content-length: ${Buffer.byteLength(text)}`,
    `${HOOK_HEADERS.id}: ${newEventId(at)}`,
    `${HOOK_HEADERS.time}: ${at}`,
  ];
  return Buffer.from(`POST /hook HTTP/1.1\r\nhost: hookline\r\n${headers.join('\r\n')}\r\n\r\n${text}`);
}

/** One kept-alive connection. Its function sends a request, and resolves on a 204. */
export async function openConnection(unix: string) {
  let unsent: Buffer = Buffer.alloc(0);
  let answer = Promise.withResolvers<void>();
  const flush = (socket: Bun.Socket) => {
    if (unsent.length > 0) unsent = unsent.subarray(Math.max(0, socket.write(unsent)));
  };
  const socket = await Bun.connect({
    unix,
    socket: {
      drain: flush,
      data: (_, reply) =>
        reply.toString('latin1', 9, 12) === '204' ? answer.resolve() : answer.reject(new Error(reply.toString())),
      close: () => answer.reject(new Error('The server closed the connection.')),
    },
  });
  return {
    send(request: Buffer): Promise<void> {
      answer = Promise.withResolvers();
      unsent = request;
      flush(socket);
      return answer.promise;
    },
    [Symbol.dispose]() {
      answer.resolve();
      socket.end();
    },
  };
}

/** Each connection sends one session's requests after another's, each when the one before is answered. */
export async function sendSessions(unix: string, sessions: Iterable<Buffer[]>, connections = 32): Promise<void> {
  const remaining = Iterator.from(sessions);
  const senders = Array.from({ length: connections }, async () => {
    using connection = await openConnection(unix);
    for (let next = remaining.next(); !next.done; next = remaining.next()) {
      for (const request of next.value) await connection.send(request);
    }
  });
  await Promise.all(senders);
}
