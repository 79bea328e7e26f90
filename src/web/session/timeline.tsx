import { ProjectRoadmapIcon } from '@primer/octicons-react';
import { useMemo, useRef } from 'react';
import { VList } from 'virtua';
import { Link } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { useParameters } from '../data/use-parameters.ts';
import { read, useLoad } from '../data/use-query.ts';
import { chosen, Segments } from '../ui/choices.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { useNow } from '../ui/time.tsx';
import { CallDetail } from './call-detail.tsx';
import { pathOf } from './session-link.tsx';
import type { Subject } from './subject.ts';
import { TimelineRow } from './timeline-row.tsx';
import { type Call, type History, isSlow, loadHistory, type Row, rowsOf, SLOW_MS, type Span } from './timeline-rows.ts';
import { useInView } from './use-in-view.ts';

const LABELS = graphql(`
  query TimelineLabels($id: ID!, $calls: [ID!]!, $offset: Int, $limit: Int) {
    session(id: $id) { toolCallsById(ids: $calls) { id summary } runs(offset: $offset, limit: $limit) { number prompt } }
  }
`);
const SHOWS = [
  ['', 'All calls'],
  ['slow', 'Slow'],
  ['failed', 'Failed or denied'],
] as const;
const FILTERS = {
  '': undefined,
  slow: (_: Call, span: Span) => isSlow(span),
  failed: ({ outcome }: Call) => ['FAILED', 'DENIED', 'REFUSED'].includes(outcome),
};
const LEGEND = { info: 'Done', good: 'Running', warn: `Over ${SLOW_MS / 1000}s`, bad: 'Failed', held: 'Denied' };
const MAX_LABELLED_RUNS = 150;

/** A call's id, or a run's number. */
const labelKeyOf = (row: Row) => (row.kind === 'call' ? row.call.id : row.kind === 'run' ? row.run?.number : undefined);

async function loadLabels(id: string, keys: (string | number)[]) {
  const numbers = keys.filter((key) => typeof key === 'number');
  const [first = 1, last = 0] = [numbers[0], numbers.at(-1)];
  const calls = keys.filter((key) => typeof key === 'string');
  const { session } = await read(LABELS, {
    id,
    calls,
    offset: first - 1,
    limit: Math.min(MAX_LABELLED_RUNS, last - first + 1),
  });
  const labels: (readonly [string | number, string])[] =
    session?.toolCallsById.map((call) => [call.id, call.summary] as const) ?? [];
  return labels.concat(session?.runs.map(({ number, prompt }) => [number, prompt?.slice(0, 300) ?? ''] as const) ?? []);
}

function Waterfall({ session, rows }: { session: Subject; rows: Row[] }) {
  const { id } = session;
  const { list, onScroll, details } = useInView({
    name: 'timeline',
    sessionId: id,
    rows,
    startAt: 0,
    keyOf: labelKeyOf,
    load: (keys) => loadLabels(id, keys),
  });
  return (
    <VList
      ref={list}
      data={rows}
      className="scroller"
      itemSize={28}
      bufferSize={400}
      tabIndex={0}
      role="region"
      aria-label="Runs and calls"
      onScroll={onScroll}
    >
      {(row) => <TimelineRow key={row.key} session={session} row={row} label={details.get(labelKeyOf(row) ?? '')} />}
    </VList>
  );
}

export function Timeline({ session }: { session: Subject }) {
  const [given, change] = useParameters('show', 'call');
  const show = chosen(SHOWS, given.show);
  const known = useRef<Call[]>([]);
  const query = useLoad(
    ['history', session.id],
    (preview: (first: History) => void) => loadHistory(session.id, known.current, preview),
    {
      live: { sessionId: session.id, everyMs: 300 },
    },
  );
  const { data } = query;
  known.current = query.isLoading ? [] : (data?.calls ?? []);
  const now = useNow(session.state === 'WORKING' || session.state === 'NEEDS_YOU');
  const rows = useMemo(() => (data ? rowsOf(data, now, FILTERS[show]) : []), [data, now, show]);
  const open = data?.calls.find(({ id }) => id === given.call);
  return (
    <div className="session-body timeline">
      <div className="row session-bar">
        <Segments label="Show" options={SHOWS} value={show} onChange={(value) => change({ show: value })} />
        <span className="grow" />
        <div className="facts wide-only">
          {Object.entries(LEGEND).map(([tone, label]) => (
            <span key={tone} className={`tone-${tone}`}>
              <span className="dot" />
              {label}
            </span>
          ))}
        </div>
      </div>
      <Loaded query={query}>
        {() =>
          rows.length > 0 || query.isLoading ? (
            <Waterfall key={show} session={session} rows={rows} />
          ) : (
            <Empty icon={ProjectRoadmapIcon} title={show ? 'No such calls' : 'No runs yet'}>
              {!show && <p>A run is one prompt, and all that the agent does for it.</p>}
            </Empty>
          )
        }
      </Loaded>
      {open && (
        <Dialog title={open.name} isWide onClose={() => change({ call: '' })}>
          <CallDetail sessionId={session.id} id={open.id} outcome={open.outcome} />
          <Link className="link" href={pathOf(session.id, { call: open.id })}>
            Show in the Chat
          </Link>
        </Dialog>
      )}
    </div>
  );
}
