import { WorkflowIcon } from '@primer/octicons-react';
import { memo } from 'react';
import { changeParameters } from '../data/use-parameters.ts';
import { Brakes } from '../guard/brakes.tsx';
import { counted, dateAndTime, duration, timeOfDay, UNKNOWN, within } from '../text/format.ts';
import { visible } from '../text/visible.ts';
import type { Tone } from '../ui/badge.tsx';
import { Cost } from './cost.tsx';
import { OUTCOME_TONES, OutcomeBadge } from './outcome.tsx';
import { agentName, type Subject } from './subject.ts';
import { isSlow, type Row, type Span } from './timeline-rows.ts';

function Bar({ span, scale, tone }: { span: Span; scale: Span; tone: Tone }) {
  const share = (ms: number) => `${(100 * ms) / Math.max(1, scale.end - scale.start)}%`;
  return (
    <span className={`track tone-${tone}`}>
      <span style={{ left: share(span.start - scale.start), width: share(span.end - span.start) }} />
    </span>
  );
}

interface Props {
  session: Subject;
  row: Row;
  label: string | undefined;
}

export const TimelineRow = memo(({ session, row, label = '' }: Props) => {
  const { scale } = row;
  if (row.kind === 'run') {
    return (
      <div className="row timeline-run">
        <strong className="fixed">{row.run ? `Run ${row.run.number}` : 'Outside any run'}</strong>
        <span className="clip grow" title={label}>
          {label}
        </span>
        {row.run && <OutcomeBadge outcome={row.run.outcome} />}
        <span className="facts fixed">
          <span className="wide-only" title={dateAndTime(scale.start)}>
            {timeOfDay(scale.start)}
          </span>
          <span className="wide-only">{counted(row.callCount, 'call')}</span>
          <strong>
            <Cost usage={row.run?.usage} />
          </strong>
          <span>{duration(scale.end - scale.start)}</span>
        </span>
      </div>
    );
  }
  const { span } = row;
  if (row.kind === 'lane') {
    const { agentId } = row;
    const held = session.agentControls.find((control) => control.agentId === agentId)?.kind;
    const isActive = session.subagents.some(({ id, state }) => id === agentId && state !== 'ENDED');
    return (
      <div className="timeline-row timeline-lane">
        <span className="row">
          <WorkflowIcon size={12} />
          <strong className="clip grow">{agentName(session, agentId)}</strong>
          {isActive && (
            <span className="wide-only">
              <Brakes scope={{ sessionId: session.id, agentId }} held={held} />
            </span>
          )}
        </span>
        <Bar span={span} scale={scale} tone="neutral" />
        <span className="muted">{duration(span.end - span.start)}</span>
      </div>
    );
  }
  const { id, name, outcome, agentId, durationMs } = row.call;
  const isTimed = durationMs !== null || outcome === 'RUNNING';
  return (
    <button type="button" className="timeline-row" onClick={() => changeParameters({ call: id })}>
      <span className={agentId ? 'row in-lane' : 'row'}>
        <span className="clip action-name">{name}</span>
        <span className="mono clip grow muted">{visible(within(session.cwd, label))}</span>
        <OutcomeBadge outcome={outcome} />
      </span>
      <Bar span={span} scale={scale} tone={OUTCOME_TONES[outcome] ?? (isSlow(span) ? 'warn' : 'info')} />
      <span className={isSlow(span) ? 'text-warn' : 'muted'}>
        {isTimed ? duration(span.end - span.start) : UNKNOWN}
      </span>
    </button>
  );
});
