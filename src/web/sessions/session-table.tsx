import type { ResultOf } from 'gql.tada';
import { graphql } from '../data/graphql.ts';
import { useSetting } from '../data/use-setting.ts';
import { COST, Cost } from '../session/cost.tsx';
import { ORIGIN } from '../session/origin.tsx';
import { NAMED, SessionLink } from '../session/session-link.tsx';
import { STANDING, StandingBadge } from '../session/standing.tsx';
import { clockDuration, count } from '../text/format.ts';
import { Table, timeColumn } from '../ui/table.tsx';

export const SESSION_ROW = graphql(
  'fragment SessionRow on Session { ...Named ...Standing ...Origin lastSeenAt durationSeconds toolCallCount errorCount usage { ...Cost } }',
  [NAMED, STANDING, ORIGIN, COST],
);

export const SessionTable = ({ sessions }: { sessions: ResultOf<typeof SESSION_ROW>[] }) => {
  const isTeam = useSetting()?.viewer.isTeam ?? false;
  return (
    <Table
      rows={sessions}
      keyOf={({ id }) => id}
      columns={[
        {
          title: 'Task',
          kind: 'main',
          cell: (session) => (
            <>
              <SessionLink session={session} />
              <div className="row small muted narrow-only">
                <StandingBadge session={session} />
                <span className="clip">{session.project?.name}</span>
              </div>
            </>
          ),
        },
        { title: 'State', isOptional: true, cell: (session) => <StandingBadge session={session} /> },
        {
          title: 'Project',
          isOptional: true,
          cell: ({ project }) => (
            <span className="brief clip" title={project?.path}>
              {project?.name}
            </span>
          ),
        },
        isTeam && { title: 'Owner', isOptional: true, cell: ({ owner }) => owner },
        isTeam && {
          title: 'Machine',
          isOptional: true,
          cell: ({ machine }) => <span className="brief clip muted">{machine}</span>,
        },
        !isTeam && {
          title: 'Branch',
          isOptional: true,
          cell: ({ gitBranch }) => <span className="brief clip muted">{gitBranch}</span>,
        },
        {
          title: 'Client',
          isOptional: true,
          cell: ({ clientTitle, model }) => (
            <span className="muted" title={model ?? undefined}>
              {clientTitle}
            </span>
          ),
        },
        { title: 'Calls', kind: 'number', isOptional: true, cell: ({ toolCallCount }) => count(toolCallCount) },
        {
          title: 'Errors',
          kind: 'number',
          isOptional: true,
          cell: ({ errorCount }) => <span className={errorCount > 0 ? 'text-bad' : 'muted'}>{count(errorCount)}</span>,
        },
        {
          title: 'Length',
          kind: 'number',
          isOptional: true,
          cell: ({ durationSeconds }) => clockDuration(durationSeconds * 1000),
        },
        { title: 'Cost', kind: 'number', cell: ({ usage }) => <Cost usage={usage} /> },
        timeColumn('Active', 'lastSeenAt'),
      ]}
    />
  );
};
