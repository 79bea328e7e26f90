import { Link } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { useQuery } from '../data/use-query.ts';
import { pathOf } from '../session/session-link.tsx';
import { count, duration, percent } from '../text/format.ts';
import { visible } from '../text/visible.ts';
import { Meter } from '../ui/figures.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/page.tsx';
import { Table } from '../ui/table.tsx';

const TOOLS = graphql(`
  query Tools {
    stats { tools(limit: 15) { toolName totalCalls errorRate p50Ms p95Ms } }
    slowestToolCalls(limit: 10) { id name summary durationMs session { id: ref } }
  }
`);
const REACH = 'All projects, all time';

export const ToolStats = () => (
  <Loaded query={useQuery(TOOLS, {}, { live: { everyMs: 10_000 } })}>
    {({ stats: { tools }, slowestToolCalls }) =>
      tools.length > 0 && (
        <div className="columns">
          <Panel title="Most used tools" hint={REACH}>
            <Table
              rows={tools}
              keyOf={({ toolName }) => toolName}
              columns={[
                { title: 'Tool', kind: 'main', cell: ({ toolName }) => <span title={toolName}>{toolName}</span> },
                { title: 'Calls', kind: 'number', cell: ({ totalCalls }) => count(totalCalls) },
                {
                  title: 'Error rate',
                  kind: 'number',
                  cell: ({ errorRate }) => (
                    <span className="rate">
                      <span className="wide-only">
                        <Meter share={errorRate} tone="bad" />
                      </span>
                      {percent(errorRate)}
                    </span>
                  ),
                },
                { title: 'Median', kind: 'number', cell: ({ p50Ms }) => duration(p50Ms) },
                { title: '95th percentile', kind: 'number', isOptional: true, cell: ({ p95Ms }) => duration(p95Ms) },
              ]}
            />
          </Panel>
          {slowestToolCalls.length > 0 && (
            <Panel title="Slowest calls" hint={REACH}>
              <Table
                rows={slowestToolCalls}
                keyOf={({ session, id }) => `${session.id} ${id}`}
                columns={[
                  {
                    title: 'Call',
                    kind: 'main',
                    cell: ({ id, name, summary, session }) => (
                      <Link href={pathOf(session.id, { call: id })} title={summary}>
                        {name} <span className="mono muted">{visible(summary)}</span>
                      </Link>
                    ),
                  },
                  { title: 'Took', kind: 'number', cell: ({ durationMs }) => duration(durationMs) },
                ]}
              />
            </Panel>
          )}
        </div>
      )
    }
  </Loaded>
);
