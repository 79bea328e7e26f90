import { ClockIcon, CpuIcon, LockIcon, QuestionIcon, RepoForkedIcon, SearchIcon } from '@primer/octicons-react';
import type { ResultOf } from 'gql.tada';
import { Link, useParams } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { useQuery } from '../data/use-query.ts';
import { useSetting } from '../data/use-setting.ts';
import { Brakes } from '../guard/brakes.tsx';
import { clockDuration, compact, count, date, dateAndTime, shortId } from '../text/format.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { usePageTitle } from '../ui/page.tsx';
import { AgentAccess } from './agent-access.tsx';
import { ALERTS, Alerts } from './alerts.tsx';
import { Chat } from './chat.tsx';
import { COST, Cost } from './cost.tsx';
import { Events } from './events.tsx';
import { ExportMenu } from './export-menu.tsx';
import { Files } from './files.tsx';
import { ORIGIN, Origin } from './origin.tsx';
import { NAMED, pathOf, titleOf } from './session-link.tsx';
import { STANDING, StandingBadge } from './standing.tsx';
import { SUBJECT } from './subject.ts';
import { Timeline } from './timeline.tsx';

const SESSION = graphql(
  `query Session($id: ID!) {
    session(id: $id) {
      ...Named ...Standing ...Origin ...Alerts ...Subject
      firstSeenAt durationSeconds toolCallCount hookCount parent { id: ref } canReadContent
      usage { ...Cost inputTokens outputTokens cacheReadTokens cacheCreationTokens }
    }
  }`,
  [NAMED, STANDING, ORIGIN, ALERTS, SUBJECT, COST],
);
type Session = NonNullable<ResultOf<typeof SESSION>['session']>;

const TABS = [
  { tab: '', label: 'Chat', View: Chat },
  { tab: 'timeline', label: 'Timeline', View: Timeline, countOf: (session: Session) => session.toolCallCount },
  { tab: 'files', label: 'Files', View: Files },
  { tab: 'events', label: 'Events', View: Events, countOf: (session: Session) => session.hookCount },
];

function Facts({ session }: { session: Session }) {
  const { id, usage, model, parent, firstSeenAt, durationSeconds } = session;
  return (
    <div className="facts">
      <Origin session={session} />
      {model && (
        <span className="wide-only">
          <CpuIcon size={12} />
          {model}
        </span>
      )}
      <span title={`Started ${dateAndTime(firstSeenAt)}`}>
        <ClockIcon size={12} />
        {date(firstSeenAt)} · {clockDuration(durationSeconds * 1000)}
      </span>
      <strong>
        <Cost usage={usage} />
      </strong>
      {usage && (
        <span className="wide-only">
          {compact(usage.inputTokens + usage.cacheCreationTokens)} in · {compact(usage.cacheReadTokens)} cached ·{' '}
          {compact(usage.outputTokens)} out
        </span>
      )}
      {parent && (
        <Link className="link" href={pathOf(parent.id)}>
          <RepoForkedIcon size={12} />
          Forked from {shortId(parent.id)}
        </Link>
      )}
      <span className="mono wide-only session-id" title={id}>
        {shortId(id)}
        <CopyButton text={id} label="Copy the session's id" />
      </span>
    </div>
  );
}

function SessionPage({ session, tab }: { session: Session; tab: string }) {
  const { id, state, control } = session;
  const isOwn = useSetting()?.viewer.name === session.owner;
  const current = TABS.find((each) => each.tab === tab);
  const View = current?.View ?? Chat;
  return (
    <div className="session">
      <header className="session-head">
        <div className="row">
          <h1 className="clip" title={titleOf(session)}>
            {titleOf(session)}
          </h1>
          <StandingBadge session={session} />
        </div>
        <Facts session={session} />
        <div className="session-brakes">
          {(state !== 'ENDED' || control) && <Brakes scope={{ sessionId: id }} held={control?.control.kind} />}
        </div>
        <nav className="tabs" aria-label="Session">
          {TABS.map((each) => (
            <Link
              key={each.tab}
              href={pathOf(id, { tab: each.tab })}
              aria-current={each.View === View ? 'page' : undefined}
            >
              {each.label}
              {each.countOf && <span className="small muted wide-only">{count(each.countOf(session))}</span>}
            </Link>
          ))}
        </nav>
        <div className="row session-tools">
          <Link
            className="button quiet"
            aria-label="Search this session"
            href={`/search?${new URLSearchParams({ session: id })}`}
          >
            <SearchIcon size={14} />
            <span className="wide-only">Search</span>
          </Link>
          {isOwn && <AgentAccess session={session} />}
          {session.canReadContent && <ExportMenu sessionId={id} />}
        </div>
      </header>
      <div className="session-alerts stack tight">
        <Alerts session={session} />
        {!session.canReadContent && (
          <Notice tone="neutral" icon={LockIcon}>
            You see this session's metadata. Its content is {session.owner}'s to share.
          </Notice>
        )}
      </div>
      <View session={session} />
    </div>
  );
}

export function SessionView() {
  const { tab = '' } = useParams();
  // The router's own parameter is half decoded, which is ambiguous for an id with a percent sign.
  const id = decodeURIComponent(location.pathname.split('/')[2] ?? '');
  const query = useQuery(SESSION, { id }, { live: { everyMs: 300, sessionId: id } });
  usePageTitle(query.data?.session ? titleOf(query.data.session) : 'Session');
  return (
    <Loaded query={query}>
      {({ session }) =>
        session ? (
          <SessionPage session={session} tab={tab} />
        ) : (
          <Empty icon={QuestionIcon} title="There is no such session">
            <p>
              It may have been forgotten. <Link href="/sessions">See all sessions</Link>.
            </p>
          </Empty>
        )
      }
    </Loaded>
  );
}
