import { HistoryIcon } from '@primer/octicons-react';
import { Link } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { useParameters } from '../data/use-parameters.ts';
import { useQuery } from '../data/use-query.ts';
import { counted } from '../text/format.ts';
import { chosen, Segments } from '../ui/choices.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { offsetOf, PAGE_ROWS, Pager } from '../ui/pager.tsx';
import { ClientFilter, OwnerFilter, PeriodFilter, ProjectFilter, startOfPeriod } from './filters.tsx';
import { SESSION_ROW, SessionTable } from './session-table.tsx';

const SESSIONS = graphql(
  `query Sessions($owner: String, $project: String, $client: String, $since: Time, $live: Boolean, $withErrors: Boolean, $limit: Int, $offset: Int) {
    sessions(owner: $owner, project: $project, client: $client, since: $since, live: $live, withErrors: $withErrors, limit: $limit, offset: $offset) { ...SessionRow }
    sessionCount(owner: $owner, project: $project, client: $client, since: $since, live: $live, withErrors: $withErrors)
  }`,
  [SESSION_ROW],
);
const SHOWS = [
  ['', 'All'],
  ['live', 'Live'],
  ['errors', 'With errors'],
] as const;

export function SessionsView() {
  const [given, change] = useParameters('owner', 'project', 'client', 'days', 'show', 'page');
  const { owner, project, client, days, show } = given;
  const offset = offsetOf(given.page);
  const filter = {
    owner,
    project,
    client,
    since: startOfPeriod(days),
    live: show === 'live' || undefined,
    withErrors: show === 'errors',
  };
  const query = useQuery(
    SESSIONS,
    { ...filter, limit: PAGE_ROWS, offset },
    { live: { everyMs: 1000 }, keepPrevious: true },
  );
  const narrow = (name: keyof typeof given) => (value: string) => change({ [name]: value, page: '' });
  return (
    <Page
      title="Sessions"
      summary={query.data && counted(query.data.sessionCount, 'session')}
      actions={
        <>
          <Segments label="Show" options={SHOWS} value={chosen(SHOWS, show)} onChange={narrow('show')} />
          <OwnerFilter value={owner} onChange={narrow('owner')} />
          <ProjectFilter value={project} onChange={narrow('project')} />
          <ClientFilter value={client} onChange={narrow('client')} />
          <PeriodFilter value={days} onChange={narrow('days')} />
        </>
      }
    >
      <div className="panel">
        <Loaded query={query}>
          {({ sessions, sessionCount }) =>
            sessions.length > 0 ? (
              <>
                <SessionTable sessions={sessions} />
                <Pager
                  offset={offset}
                  hasMore={offset + PAGE_ROWS < sessionCount}
                  onChange={(page) => change({ page })}
                />
              </>
            ) : Object.values(given).some(Boolean) ? (
              <Empty icon={HistoryIcon} title="No session fits these filters">
                <Link className="link" href="/sessions">
                  Show all sessions
                </Link>
              </Empty>
            ) : (
              <Empty icon={HistoryIcon} title="No sessions yet">
                <p>
                  Past sessions are imported from the clients' folders. <code>hookline install</code> records new ones
                  as they run.
                </p>
              </Empty>
            )
          }
        </Loaded>
      </div>
    </Page>
  );
}
