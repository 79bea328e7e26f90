import { CheckCircleIcon } from '@primer/octicons-react';
import { Link } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { useQuery } from '../data/use-query.ts';
import { NAMED, pathOf, SessionLink } from '../session/session-link.tsx';
import { visible } from '../text/visible.ts';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/page.tsx';
import { Table, timeColumn } from '../ui/table.tsx';

const GAPS = graphql('query Gaps { gaps(limit: 20) { id name summary startedAt session { ...Named } } }', [NAMED]);

export const Gaps = () => (
  <Panel title="Gaps" hint="The latest calls that no hook reported">
    <Loaded query={useQuery(GAPS, {}, { live: { everyMs: 10_000 } })}>
      {({ gaps }) =>
        gaps.length === 0 ? (
          <Empty icon={CheckCircleIcon} title="No gaps">
            <p>Where hooks were running, they saw every call that the transcripts hold.</p>
          </Empty>
        ) : (
          <Table
            rows={gaps}
            keyOf={({ session, id }) => `${session.id} ${id}`}
            columns={[
              {
                title: 'Call',
                kind: 'main',
                cell: ({ id, name, summary, session }) => (
                  <Link href={pathOf(session.id, { call: id })}>
                    {name} <span className="mono muted">{visible(summary)}</span>
                  </Link>
                ),
              },
              {
                title: 'Session',
                isOptional: true,
                cell: ({ session }) => <SessionLink session={session} className="brief clip" />,
              },
              timeColumn('When', 'startedAt'),
            ]}
          />
        )
      }
    </Loaded>
  </Panel>
);
