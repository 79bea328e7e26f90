import { useEffect, useMemo, useRef, useState } from 'react';
import type { VirtualizerHandle } from 'virtua';
import { useLoad } from '../data/use-query.ts';

/** The loaded stretch moves in steps of this many rows, and reaches at least as far beyond the screen. */
const STEP_ROWS = 30;
const MAX_KEPT_ROWS = 3000;
/** While the scrollbar is dragged, only some of what flies by is asked for. */
const SCROLL_SAMPLE_MS = 60;

interface Source<Row, Key, Detail> {
  name: string;
  sessionId: string;
  rows: readonly Row[];
  startAt: number;
  keyOf(row: Row): Key | undefined;
  load(keys: Key[]): Promise<(readonly [Key, Detail])[]>;
}

/** A long list has a light row for each entry. This loads the content of those on and near the screen, and keeps it live. */
export function useInView<Row, Key, Detail>({ name, sessionId, rows, startAt, keyOf, load }: Source<Row, Key, Detail>) {
  const list = useRef<VirtualizerHandle>(null);
  const sampler = useRef<ReturnType<typeof setTimeout>>(undefined);
  const [step, setStep] = useState(Math.floor(startAt / STEP_ROWS));
  const [kept] = useState(() => new Map<Key, Detail>());
  const first = Math.min(step * STEP_ROWS, rows.length);
  const keys = rows.slice(Math.max(0, first - 2 * STEP_ROWS), first + 3 * STEP_ROWS).flatMap((row) => keyOf(row) ?? []);
  const { data, error, refresh } = useLoad([name, sessionId, keys], () => load(keys), {
    live: { sessionId },
    isFleeting: true,
  });

  const details = useMemo(() => {
    if (data && kept.size > MAX_KEPT_ROWS) kept.clear();
    for (const [key, detail] of data ?? []) kept.set(key, detail);
    return new Map(kept);
  }, [data, kept]);

  function onScroll(): void {
    sampler.current ??= setTimeout(() => {
      sampler.current = undefined;
      if (list.current) setStep(Math.floor(list.current.findItemIndex(list.current.scrollOffset) / STEP_ROWS));
    }, SCROLL_SAMPLE_MS);
  }

  useEffect(() => () => clearTimeout(sampler.current), []);
  return { list, onScroll, details, query: { data: details, error, refresh, isLoading: false } };
}
