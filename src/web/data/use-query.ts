import { useEffect, useEffectEvent, useState } from 'react';
import useSWR, { unstable_serialize, useSWRConfig } from 'swr';
import { type Operation, textOf } from './graphql.ts';
import { lastChange } from './live.ts';
import { answerIn, failureOf, post } from './request.ts';

export interface Query<Data> {
  data: Data | undefined;
  error: Error | undefined;
  isLoading: boolean;
  refresh(): Promise<unknown>;
}

export interface Liveness {
  /** The least time between two refreshes. */
  everyMs?: number;
  /** Only changes to this session matter. */
  sessionId?: string;
  /** The tab's title needs it, so it goes on while the tab is hidden. */
  whileHidden?: boolean;
  /** The most time between two refreshes. */
  pollMs?: number;
}

/** Silence changes a session's state too, and no event tells of that. */
const POLL_MS = 20_000;

/** Calls `refresh` after each change: at once, then never twice at a time, and less often the longer it takes. */
function useLive(refresh: () => Promise<unknown>, liveness: Liveness | false): void {
  const { everyMs = 100, sessionId, whileHidden, pollMs = POLL_MS } = liveness || {};
  const isOn = liveness !== false;
  const run = useEffectEvent(refresh);
  useEffect(() => {
    if (!isOn) return;
    let [isStale, isBusy] = [false, false];

    async function catchUp(): Promise<void> {
      if (!isStale || isBusy || (document.hidden && !whileHidden)) return;
      [isStale, isBusy] = [false, true];
      const start = performance.now();
      await run().catch(() => {});
      await new Promise((resolve) => setTimeout(resolve, Math.max(everyMs, performance.now() - start)));
      isBusy = false;
      await catchUp();
    }

    function markStale(): void {
      isStale = true;
      void catchUp();
    }

    const unsubscribe = lastChange.subscribe(() => {
      const { everything, sessionIds } = lastChange.get();
      if (everything || sessionId === undefined || sessionIds.some((id) => sessionId.endsWith(id))) markStale();
    });
    const poll = setInterval(markStale, pollMs);
    document.addEventListener('visibilitychange', catchUp);
    return () => {
      isStale = false;
      unsubscribe();
      clearInterval(poll);
      document.removeEventListener('visibilitychange', catchUp);
    };
  }, [isOn, everyMs, sessionId, whileHidden, pollMs]);
}

/** An error that spoils one field, such as a damaged block, leaves the rest to be shown. */
export async function read<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Data> {
  const answer = await answerIn<Data>(await post('/graphql', { query: textOf(operation), variables }));
  if (!answer.data || (answer.errors && Object.values(answer.data).includes(null))) throw failureOf(answer);
  return answer.data;
}

export interface QueryOptions {
  live?: Liveness | false;
  /** While new variables load, the last answer stays on the page. */
  keepPrevious?: boolean;
  /** Its key keeps changing, so an answer is not kept for a later visit. */
  isFleeting?: boolean;
}

/** What `load` gives, kept under `key` and kept fresh. A long load can offer a preview. With a null key nothing is loaded. */
export function useLoad<Data>(
  key: unknown[] | null,
  load: (preview: (first: Data) => void) => Promise<Data>,
  { live = {}, keepPrevious, isFleeting }: QueryOptions = {},
): Query<Data> {
  const [preview, setPreview] = useState<Data>();
  const {
    data = preview,
    error,
    isLoading,
    mutate,
  } = useSWR<Data, Error>(key, () => load(setPreview), {
    keepPreviousData: keepPrevious,
    revalidateOnFocus: false,
    shouldRetryOnError: false,
    dedupingInterval: 0,
  });
  const { cache } = useSWRConfig();
  const fleetingKey = isFleeting && unstable_serialize(key);
  useEffect(() => () => void (fleetingKey && cache.delete(fleetingKey)), [cache, fleetingKey]);
  const refresh = () => mutate();
  useLive(refresh, key !== null && live);
  return { data, error, isLoading, refresh };
}

/** With null for variables nothing is asked. */
export const useQuery = <Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables> | null,
  options?: QueryOptions,
): Query<Data> =>
  useLoad(variables && [textOf(operation), variables], () => read(operation, variables as Variables), options);
