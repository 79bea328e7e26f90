import { WorkflowIcon, XCircleIcon } from '@primer/octicons-react';
import type { ResultOf } from 'gql.tada';
import { Link } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { Brakes } from '../guard/brakes.tsx';
import { ALERTS, Alerts } from '../session/alerts.tsx';
import { COST, Cost } from '../session/cost.tsx';
import { ORIGIN, Origin } from '../session/origin.tsx';
import { NAMED, pathOf, SessionLink, titleOf } from '../session/session-link.tsx';
import { STANDING, StandingBadge, standingOf } from '../session/standing.tsx';
import { count, counted, usd, within } from '../text/format.ts';
import { Ticks } from '../text/ticks.tsx';
import { visible } from '../text/visible.ts';
import { Ago, Since } from '../ui/time.tsx';
import { type Conflict, SharedFiles } from './shared-files.tsx';

export const CARD = graphql(
  `fragment Card on Session {
    ...Named ...Standing ...Origin ...Alerts
    firstSeenAt stateSince errorCount lastReply
    usage { ...Cost }
    budget { ceilingUsd isNear }
    subagents { id agentType state }
    runningCalls { ...Action }
    latestCalls: toolCalls(limit: 1, newestFirst: true) { ...Action }
  }`,
  [NAMED, STANDING, ORIGIN, ALERTS, COST, graphql('fragment Action on ToolCall { id name summary startedAt agentId }')],
);
type Session = ResultOf<typeof CARD>;

const MAX_ACTIONS = 2;
const MAX_REPLY_CHARACTERS = 400;

/** What it is doing now. Between two calls, the last one stays, so that the card does not flicker. */
function Actions({ session }: { session: Session }) {
  const { runningCalls, latestCalls, subagents, cwd, id } = session;
  const isRunning = runningCalls.length > 0;
  return (isRunning ? runningCalls.slice(0, MAX_ACTIONS).reverse() : latestCalls).map((call) => (
    <Link key={call.id} className={isRunning ? 'action' : 'action muted'} href={pathOf(id, { call: call.id })}>
      {call.agentId && (
        <span className="muted fixed">
          {subagents.find((agent) => agent.id === call.agentId)?.agentType ?? 'Subagent'} ›
        </span>
      )}
      <strong className="clip action-name">{call.name}</strong>
      <span className="mono clip grow" title={call.summary}>
        {visible(within(cwd, call.summary))}
      </span>
      <span className="muted fixed">{isRunning ? <Since at={call.startedAt} /> : 'last call'}</span>
    </Link>
  ));
}

export function SessionCard({ session, conflicts }: { session: Session; conflicts: Conflict[] }) {
  const { id, approvals, budget, errorCount, lastReply, subagents, control } = session;
  const { group, tone } = standingOf(session);
  const activeAgents = subagents.filter(({ state }) => state !== 'ENDED').length;
  return (
    <article className={`panel card tone-${tone}`} data-group={group} aria-label={titleOf(session)}>
      <header>
        <div className="row">
          <h3 className="grow clip">
            <SessionLink session={session} />
          </h3>
          <StandingBadge session={session} />
        </div>
        <div className="facts">
          <Origin session={session} />
          {group !== 'working' && !control && approvals.length === 0 && <Ago at={session.stateSince} />}
        </div>
      </header>
      <div className="stack tight grow">
        {approvals.length === 0 && group !== 'idle' && <Actions session={session} />}
        {lastReply && (
          <p className="clamp muted">
            <Ticks text={lastReply.slice(0, MAX_REPLY_CHARACTERS).replaceAll('**', '')} />
          </p>
        )}
        <SharedFiles sessionId={id} conflicts={conflicts} />
        <Alerts session={session} />
      </div>
      <footer className="row">
        <div className="facts grow">
          <span className={budget?.isNear ? 'text-warn' : undefined}>
            <strong>
              <Cost usage={session.usage} />
            </strong>
            {budget?.isNear && `of ${usd(budget.ceilingUsd)}`}
          </span>
          {subagents.length > 0 && (
            <Link href={pathOf(id, { tab: 'timeline' })}>
              <WorkflowIcon size={12} />
              {activeAgents > 0 && activeAgents < subagents.length && `${count(activeAgents)} of `}
              {counted(subagents.length, 'subagent')}
            </Link>
          )}
          {errorCount > 0 && (
            <Link className="text-bad" href={`${pathOf(id, { tab: 'timeline' })}?show=failed`}>
              <XCircleIcon size={12} />
              {counted(errorCount, 'error')}
            </Link>
          )}
        </div>
        <Brakes scope={{ sessionId: id }} held={control?.control.kind} />
      </footer>
    </article>
  );
}
