import type { ResultOf } from 'gql.tada';
import { graphql } from '../data/graphql.ts';
import { Badge, type Tone } from '../ui/badge.tsx';

export const STANDING = graphql(`
  fragment Standing on Session {
    state stateReason
    approvals { id }
    control { status control { kind cause } }
  }
`);
type Session = ResultOf<typeof STANDING>;

interface Standing {
  group: 'needs you' | 'working' | 'held' | 'idle' | 'ended';
  label: string;
  tone: Tone;
}

const CONTROLLED = {
  PAUSE_REQUESTED: 'Pause requested',
  PAUSED: 'Paused',
  STOP_REQUESTED: 'Stop requested',
  STOPPED: 'Stopped',
};
const WAITING: Record<string, string> = { permission: 'Needs permission', question: 'Has a question' };
const RESTING: Record<string, string> = { finished: 'Finished', interrupted: 'Interrupted', silent: 'Silent' };

/** The client's state and the guard's, as one word. */
export function standingOf({ state, stateReason, control, approvals }: Session): Standing {
  const reason = stateReason ?? '';
  if (control) {
    const isLimit = !['PERSON', 'PAUSE_EXPIRED'].includes(control.control.cause);
    const tone = control.control.kind === 'STOP' ? 'bad' : 'held';
    if (state === 'ENDED') return control.status === 'STOPPED' ? { group: 'ended', label: 'Stopped', tone } : ENDED;
    return isLimit
      ? { group: 'needs you', label: 'Limit reached', tone }
      : { group: 'held', label: CONTROLLED[control.status], tone };
  }
  if (approvals.length > 0) return { group: 'needs you', label: 'Needs approval', tone: 'warn' };
  if (state === 'NEEDS_YOU') return { group: 'needs you', label: WAITING[reason] ?? 'Needs you', tone: 'warn' };
  if (state === 'WORKING') return { group: 'working', label: 'Working', tone: 'good' };
  if (state === 'ENDED') return ENDED;
  if (reason === 'api_error') return { group: 'needs you', label: 'API error', tone: 'bad' };
  return { group: 'idle', label: RESTING[reason] ?? 'Idle', tone: reason === 'finished' ? 'info' : 'neutral' };
}

const ENDED: Standing = { group: 'ended', label: 'Ended', tone: 'neutral' };

export function StandingBadge({ session }: { session: Session }) {
  const { group, label, tone } = standingOf(session);
  return (
    <Badge tone={tone}>
      {group !== 'ended' && <span className={group === 'working' ? 'dot beating' : 'dot'} />}
      {label}
    </Badge>
  );
}

/** The live sessions and those with a request, which can outlast its session: an approval then lets the retry through. */
export function sessionsInSight<Each extends { id: string }>(answer: {
  sessions: Each[];
  approvals: { session: Each | null }[];
}): Each[] {
  const all = [...answer.sessions, ...answer.approvals.flatMap(({ session }) => session ?? [])];
  return [...new Map(all.map((session) => [session.id, session])).values()];
}
