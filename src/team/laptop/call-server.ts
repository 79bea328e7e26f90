import { messageOf, Problem } from '../../model/problem.ts';
import { type Answers, type Message, ORDERS_WAIT_MS, type Path, PROTOCOL_VERSION } from '../protocol.ts';
import type { Connection } from './connection.ts';

const ANSWER_WITHIN_MS = 10_000;
/** The slowest uplink that a large message is given time for. */
const MIN_BYTES_PER_MS = 50;

type Address = Pick<Connection, 'url' | 'token' | 'machine'>;

/** Throws a Problem that says why, in words for the person who connected. */
export async function ask<Answer>(
  { url, token }: Address,
  path: string,
  message: object,
  waitMs = 0,
  stopped?: AbortSignal,
) {
  const body = JSON.stringify(message);
  const isPacked = path.startsWith('/team/');
  const bytes = isPacked ? await Bun.zstdCompress(body, { level: 1 }) : Buffer.from(body);
  const timeout = AbortSignal.timeout(waitMs + ANSWER_WITHIN_MS + Math.ceil(bytes.length / MIN_BYTES_PER_MS));
  const response = await fetch(url + path, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': isPacked ? 'application/zstd' : 'application/json' },
    body: new Uint8Array(bytes),
    // A redirect could lead the record anywhere, over plain HTTP too.
    redirect: 'manual',
    signal: stopped ? AbortSignal.any([stopped, timeout]) : timeout,
  }).catch((cause) => {
    throw new Problem('unavailable', `${url} cannot be reached: ${messageOf(cause)}`, { cause });
  });
  const answer: (Answer & { errors?: { message: string }[] }) | undefined = await response
    .json()
    .catch(() => undefined);
  if (response.ok && answer && !answer.errors) return answer;
  const reason = answer?.errors?.[0]?.message ?? `HTTP ${response.status}, and no answer of Hookline's`;
  throw new Problem(response.status >= 500 ? 'unavailable' : 'invalid', `${url} answered: ${reason}`);
}

export const callServer = <To extends Path>(
  address: Address,
  path: To,
  message: Omit<Message<To>, 'version' | 'machine'>,
  stopped?: AbortSignal,
): Promise<Answers[To]> =>
  ask<Answers[To]>(
    address,
    `/team/${path}`,
    { version: PROTOCOL_VERSION, machine: address.machine, ...message },
    path === 'orders' ? ORDERS_WAIT_MS : 0,
    stopped,
  );
