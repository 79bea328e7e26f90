import type { ResultOf } from 'gql.tada';
import { graphql } from '../data/graphql.ts';
import { read } from '../data/use-query.ts';
import { COST } from './cost.tsx';

const PAGE_ROWS = 1000;
const RUNS = graphql(
  `query Runs($id: ID!, $offset: Int, $limit: Int) {
    session(id: $id) { toolCallCount runs(offset: $offset, limit: $limit) { number startedAt endedAt outcome usage { ...Cost } } }
  }`,
  [COST],
);
const CALLS = graphql(`
  query Calls($id: ID!, $offset: Int, $limit: Int) {
    session(id: $id) { toolCalls(offset: $offset, limit: $limit) { id name agentId outcome startedAt durationMs run { number } } }
  }
`);
export type Run = NonNullable<ResultOf<typeof RUNS>['session']>['runs'][number];
export type Call = NonNullable<ResultOf<typeof CALLS>['session']>['toolCalls'][number];

export interface History {
  runs: Run[];
  calls: Call[];
}

async function callsFrom(
  id: string,
  start: number,
  total: number,
  onFirstPage?: (calls: Call[]) => void,
): Promise<Call[]> {
  const offsets = Array.from({ length: Math.ceil((total - start) / PAGE_ROWS) }, (_, page) => start + page * PAGE_ROWS);
  const calls: Call[] = [];
  // One page at a time: the daemon answers hooks in between.
  for (const offset of offsets) {
    if (offset === PAGE_ROWS) onFirstPage?.([...calls]);
    calls.push(...((await read(CALLS, { id, offset, limit: PAGE_ROWS })).session?.toolCalls ?? []));
  }
  return calls;
}

/** Calls that have ended long ago do not change, so of those that are `known` only the last are asked for again. */
export async function loadHistory(id: string, known: Call[], preview: (first: History) => void): Promise<History> {
  const runs: Run[] = [];
  let total = 0;
  for (let offset = 0; offset === runs.length; offset += PAGE_ROWS) {
    const { session } = await read(RUNS, { id, offset, limit: PAGE_ROWS });
    runs.push(...(session?.runs ?? []));
    total = session?.toolCallCount ?? 0;
  }
  const firstOpen = known.findIndex(({ outcome }) => outcome === 'RUNNING');
  const start = Math.max(0, Math.min(known.length - PAGE_ROWS / 5, firstOpen < 0 ? Infinity : firstOpen));
  const recent = await callsFrom(id, start, total, (calls) =>
    preview({ runs: runs.slice(0, calls.at(-1)?.run?.number), calls }),
  );
  const hasShifted = start > 0 && recent[0]?.id !== known[start]?.id;
  return { runs, calls: hasShifted ? await callsFrom(id, 0, total) : [...known.slice(0, start), ...recent] };
}

/** Milliseconds since 1970. */
export interface Span {
  start: number;
  end: number;
}

export type Row = { key: string; scale: Span } & (
  | { kind: 'run'; run: Run | undefined; callCount: number }
  | { kind: 'lane'; agentId: string; span: Span }
  | { kind: 'call'; call: Call; span: Span }
);

export const SLOW_MS = 10_000;
export const isSlow = ({ start, end }: Span): boolean => end - start >= SLOW_MS;

const covering = (spans: Span[]): Span =>
  spans.reduce((all, { start, end }) => ({ start: Math.min(all.start, start), end: Math.max(all.end, end) }));

function spanOf({ startedAt, durationMs, outcome }: Call, now: number): Span {
  const start = Date.parse(startedAt);
  return { start, end: outcome === 'RUNNING' ? now : start + (durationMs ?? 0) };
}

/** Each run on a scale of its own: its main thread's calls, and a lane for each subagent. */
export function rowsOf({ runs, calls }: History, now: number, wants?: (call: Call, span: Span) => boolean): Row[] {
  const byRun = Map.groupBy(calls, (call) => call.run?.number);
  return [undefined, ...runs].flatMap((run) => {
    const timed = (byRun.get(run?.number) ?? []).map((call) => ({ call, span: spanOf(call, now) }));
    const shown = timed.filter(({ call, span }) => wants?.(call, span) ?? true);
    if (shown.length === 0 && (wants || !run)) return [];
    const own = run && {
      start: Date.parse(run.startedAt),
      end: run.outcome === 'RUNNING' ? now : Date.parse(run.endedAt ?? run.startedAt),
    };
    const scale = covering([...(own ? [own] : []), ...timed.map(({ span }) => span)]);
    // A subagent's calls stand together, at the place of its first.
    const lanes = Map.groupBy(shown, ({ call }) => call.agentId ?? call)
      .values()
      .toArray();
    const rows: Row[] = [{ kind: 'run', key: `run ${run?.number}`, scale, run, callCount: timed.length }];
    for (const members of lanes) {
      const agentId = members[0]?.call.agentId;
      if (agentId)
        rows.push({
          kind: 'lane',
          key: `lane ${run?.number} ${agentId}`,
          scale,
          agentId,
          span: covering(members.map(({ span }) => span)),
        });
      for (const { call, span } of members) rows.push({ kind: 'call', key: `call ${call.id}`, scale, call, span });
    }
    return rows;
  });
}
