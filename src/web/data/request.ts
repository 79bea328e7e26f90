import { EventSourceParserStream } from 'eventsource-parser/stream';
import { type Operation, textOf } from './graphql.ts';
import { pageKey } from './page-key.ts';
import { createSignal } from './signal.ts';

export interface Answer<Data> {
  data?: Data | null;
  errors?: { message: string }[];
}

export const isSignedOut = createSignal(false);

export async function post(
  path: string,
  body: unknown,
  { accept = 'application/json', signal }: { accept?: string; signal?: AbortSignal } = {},
) {
  const headers = { 'content-type': 'application/json', accept, 'x-hookline-page-key': pageKey() };
  const response = await fetch(path, { method: 'POST', headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new Error('Hookline does not answer. If it is not running, start it with `hookline up`.');
  });
  if (response.status === 401) isSignedOut.set(true);
  return response;
}

/** A proxy in front of a team server may answer with a page of its own. */
export const answerIn = <Data>(response: Response): Promise<Answer<Data>> =>
  response.json().catch(() => ({ errors: [{ message: `The server answered with status ${response.status}.` }] }));

export const failureOf = ({ errors }: Answer<unknown>): Error =>
  new Error(errors?.[0]?.message ?? 'Hookline sent no data.');

/** Throws on any error. */
export async function execute<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Data> {
  const answer = await answerIn<Data>(await post('/graphql', { query: textOf(operation), variables }));
  if (answer.errors || !answer.data) throw failureOf(answer);
  return answer.data;
}

/** Each answer to an operation, until the server or `signal` ends it. A query has one. */
export async function streamAnswers<Data>(
  body: unknown,
  signal: AbortSignal,
  take: (answer: Answer<Data>) => void,
): Promise<void> {
  const response = await post('/graphql', body, { accept: 'text/event-stream', signal });
  if (!response.body || !response.headers.get('content-type')?.includes('event-stream'))
    return take(await answerIn(response));
  await response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .pipeTo(new WritableStream({ write: ({ data }) => void (data && take(JSON.parse(data))) }));
}
