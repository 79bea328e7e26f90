import { PulseIcon, SquareFillIcon } from '@primer/octicons-react';
import type { ResultOf } from 'gql.tada';
import { Link } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { useQuery } from '../data/use-query.ts';
import { useSetting } from '../data/use-setting.ts';
import { control } from '../guard/control.ts';
import { CONTROL, ControlsInForce } from '../guard/controls-in-force.tsx';
import { COST, Cost } from '../session/cost.tsx';
import { sessionsInSight, standingOf } from '../session/standing.tsx';
import { startOfPeriod } from '../sessions/filters.tsx';
import { SESSION_ROW, SessionTable } from '../sessions/session-table.tsx';
import { counted } from '../text/format.ts';
import { Button } from '../ui/button.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { CARD, SessionCard } from './session-card.tsx';
import { CONFLICT, type Conflict } from './shared-files.tsx';

const MAX_CARDS = 100;
const NOW = graphql(
  `query Now($limit: Int) {
    sessions(live: true, limit: $limit) { ...Card }
    sessionCount(live: true)
    approvals { session { ...Card } }
    controls(ownOnly: true) { ...Control }
  }`,
  [CARD, CONTROL],
);
const AROUND = graphql(
  `query Around($today: Time) {
    usage(by: CLIENT, since: $today) { totals { ...Cost } }
    fileConflicts { ...Conflict }
    sessions(live: false, limit: 5) { ...SessionRow }
  }`,
  [COST, CONFLICT, SESSION_ROW],
);

/** A held session stays among the working ones, so that Resume is where Pause was. */
const SECTIONS = { 'Needs you': ['needs you'], Active: ['working', 'held'], Idle: ['idle'] };

function Cards({ now, conflicts }: { now: ResultOf<typeof NOW>; conflicts: Conflict[] }) {
  const { sessionCount } = now;
  // By their start, which never changes: cards hold still under the pointer.
  const all = sessionsInSight(now).sort((a, b) => a.firstSeenAt.localeCompare(b.firstSeenAt));
  if (all.length === 0) {
    return (
      <div className="panel">
        <Empty icon={PulseIcon} title="No agent is running">
          <p>
            Start Claude Code or Codex, and it appears here. If it does not, run <code>hookline install</code> or look
            at <Link href="/diagnostics">Health</Link>.
          </p>
        </Empty>
      </div>
    );
  }
  return (
    <>
      {Object.entries(SECTIONS).map(([title, groups]) => {
        const members = all.filter((session) => groups.includes(standingOf(session).group));
        return (
          members.length > 0 && (
            <section key={title} className="stack tight" aria-label={title}>
              <h2>
                {title} <span className="muted">{members.length}</span>
              </h2>
              <div className="cards">
                {members.map((session) => (
                  <SessionCard key={session.id} session={session} conflicts={conflicts} />
                ))}
              </div>
            </section>
          )
        );
      })}
      {sessionCount > MAX_CARDS && (
        <Link className="link" href="/sessions?show=live">
          All {counted(sessionCount, 'live session')}
        </Link>
      )}
    </>
  );
}

export function NowView() {
  const query = useQuery(NOW, { limit: MAX_CARDS });
  const around = useQuery(AROUND, { today: startOfPeriod('1') }, { live: { everyMs: 2000 } }).data;
  const wide = query.data?.controls.filter(({ sessionId }) => !sessionId) ?? [];
  const viewer = useSetting()?.viewer;
  const seesOthers = viewer?.isTeam && viewer.role === 'ADMIN';
  const isAllStopped = wide.some(({ kind, scope }) => kind === 'STOP' && scope === 'ALL');
  return (
    <Page
      title="Now"
      summary={
        around?.usage.totals.costUsd ? (
          <Link href="/usage">
            <Cost usage={around.usage.totals} /> today
          </Link>
        ) : undefined
      }
      actions={
        <Button
          look="danger"
          icon={SquareFillIcon}
          disabled={isAllStopped}
          onClick={() => control('stop', { all: true })}
        >
          {seesOthers ? 'Stop all of mine' : 'Stop all'}
        </Button>
      }
    >
      <Loaded query={query}>
        {(now) => (
          <>
            <ControlsInForce controls={wide} />
            <Cards now={now} conflicts={around?.fileConflicts ?? []} />

            {around && around.sessions.length > 0 && (
              <Panel
                title="Recently ended"
                actions={
                  <Link className="link" href="/sessions">
                    All sessions
                  </Link>
                }
              >
                <SessionTable sessions={around.sessions} />
              </Panel>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
