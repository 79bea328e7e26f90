import { PauseIcon, PlayIcon, StopIcon } from '@primer/octicons-react';
import type { ResultOf } from 'gql.tada';
import { Link } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { pathOf } from '../session/session-link.tsx';
import { lastSegment, shortId } from '../text/format.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { Ago } from '../ui/time.tsx';
import { control } from './control.ts';

export const CONTROL = graphql('fragment Control on Control { kind scope sessionId agentId project cause since }');
type Control = ResultOf<typeof CONTROL>;

export const CAUSES: Record<Control['cause'], string | undefined> = {
  PERSON: undefined,
  PAUSE_EXPIRED: 'Its pause ran out.',
  SESSION_USD: 'It reached the cost limit for a session.',
  DAILY_USD: 'The daily cost limit was reached.',
  REPEATED_CALL: 'It kept making the same call with the same result.',
};

function Subject({ control: { sessionId, agentId, project } }: { control: Control }) {
  if (!sessionId) return project ? `Every session in ${lastSegment(project)}` : 'Every session, new ones included,';
  return (
    <>
      {agentId ? `Subagent ${shortId(agentId)} of session ` : 'Session '}
      <Link className="link" href={pathOf(sessionId)}>
        {shortId(sessionId)}
      </Link>
    </>
  );
}

export const ControlsInForce = ({ controls }: { controls: Control[] }) =>
  controls.map((each) => {
    const { kind, scope, sessionId, agentId, project, cause, since } = each;
    const named = scope === 'ALL' ? { all: true } : { sessionId, agentId, project };
    return (
      <Notice
        key={JSON.stringify([kind, named])}
        tone={kind === 'STOP' ? 'bad' : 'held'}
        icon={kind === 'STOP' ? StopIcon : PauseIcon}
        action={
          <Button icon={PlayIcon} onClick={() => control('resume', named)}>
            {scope === 'ALL' ? 'Resume all' : 'Resume'}
          </Button>
        }
      >
        <Subject control={each} /> is {kind === 'STOP' ? 'stopped' : 'paused'}. {CAUSES[cause]}{' '}
        <span className="muted">
          <Ago at={since} />
        </span>
      </Notice>
    );
  });
