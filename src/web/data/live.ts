/**
 * The live connection. It carries no data, only word of what has changed, and views then ask again. So nothing is lost
 * with a connection: when it is back, everything counts as changed.
 *
 * A browser allows six connections to a host, across all its tabs. So one tab holds the stream and tells the others.
 */
import type { ResultOf } from 'gql.tada';
import { graphql, textOf } from './graphql.ts';
import { streamAnswers } from './request.ts';
import { createSignal } from './signal.ts';

const CHANGED = graphql('subscription Changed { changed { sessionIds everything } }');
const RETRY_MS = 1000;

export type Change = ResultOf<typeof CHANGED>['changed'];
type News = Change | 'lost' | 'joined';

export const EVERYTHING: Change = { sessionIds: [], everything: true };
export const connection = createSignal<'connecting' | 'live' | 'lost'>('connecting');
export const lastChange = createSignal(EVERYTHING);

function hear(news: Exclude<News, 'joined'>): void {
  connection.set(news === 'lost' ? 'lost' : 'live');
  if (news !== 'lost') lastChange.set({ ...news });
}

async function holdStream(tabs: BroadcastChannel, signal: AbortSignal): Promise<void> {
  function tell(news: Exclude<News, 'joined'>): void {
    if (signal.aborted) return;
    hear(news);
    tabs.postMessage(news);
  }

  tabs.onmessage = () => connection.get() !== 'connecting' && tell(connection.get() === 'live' ? EVERYTHING : 'lost');
  while (!signal.aborted) {
    await streamAnswers<{ changed: Change }>(
      { query: textOf(CHANGED) },
      signal,
      ({ data }) => data && tell(data.changed),
    ).catch(() => {});
    tell('lost');
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Returns the function that disconnects. */
export function connectLive(): () => void {
  const ending = new AbortController();
  const { signal } = ending;
  const tabs = new BroadcastChannel('live');
  tabs.onmessage = ({ data }: MessageEvent<News>) => data !== 'joined' && hear(data);
  tabs.postMessage('joined');
  const hold = () => holdStream(tabs, signal);
  // Locks exist only on HTTPS and on loopback.
  (isSecureContext ? navigator.locks.request('live', { signal }, hold) : hold()).catch(() => {});
  return () => {
    ending.abort();
    tabs.close();
    connection.set('connecting');
  };
}
