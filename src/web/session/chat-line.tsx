import { WorkflowIcon } from '@primer/octicons-react';
import type { ResultOf } from 'gql.tada';
import { memo } from 'react';
import { graphql } from '../data/graphql.ts';
import { Diff, DiffSize } from '../text/diff.tsx';
import { dateAndTime, duration, timeOfDay, within } from '../text/format.ts';
import { Markdown } from '../text/markdown.tsx';
import { visible } from '../text/visible.ts';
import { Since } from '../ui/time.tsx';
import { CallDetail } from './call-detail.tsx';
import type { OutlineLine } from './chat-outline.ts';
import { COST, Cost } from './cost.tsx';
import { OutcomeBadge } from './outcome.tsx';
import { agentName, type Subject } from './subject.ts';

export const CHAT_LINE = graphql(
  `fragment ChatLine on ChatEntry {
    sequence text
    opens { number durationMs outcome usage { ...Cost } }
    toolCall { id name summary outcome startedAt durationMs diff }
  }`,
  [COST],
);
type Line = ResultOf<typeof CHAT_LINE>;

const SHOWN_LINES = { prompt: 24, reply: 120, aside: 8, diff: 14 };

interface Props {
  session: Subject;
  outline: OutlineLine;
  previous: OutlineLine | undefined;
  /** Undefined until its content has loaded. */
  line: Line | undefined;
  isOpen: boolean;
  onToggle(sequence: number): void;
}

function Call({ session, outline, call, isOpen, onToggle }: Props & { call: NonNullable<Line['toolCall']> }) {
  const { id, name, summary, outcome, startedAt, durationMs, diff } = call;
  return (
    <div className="chat-call">
      <button type="button" className="row expander" aria-expanded={isOpen} onClick={() => onToggle(outline.sequence)}>
        <strong className="clip action-name">{name}</strong>
        <span className="mono clip grow muted">{visible(within(session.cwd, summary))}</span>
        {diff && <DiffSize text={diff} />}
        <OutcomeBadge outcome={outcome} />
        <span className="small muted fixed">
          {outcome === 'RUNNING' ? <Since at={startedAt} /> : durationMs !== null && duration(durationMs)}
        </span>
      </button>
      {isOpen ? (
        <CallDetail sessionId={session.id} id={id} outcome={outcome} />
      ) : (
        diff && <Diff text={diff} file={summary} lines={SHOWN_LINES.diff} />
      )}
    </div>
  );
}

function Message({
  outline: { role, occurredAt, agentId },
  line: { text, opens },
}: {
  outline: OutlineLine;
  line: Line;
}) {
  const body =
    text === null ? (
      <p className="muted">Its content was not kept, or is not yours to read.</p>
    ) : (
      <Markdown text={text} lines={SHOWN_LINES[agentId ? 'aside' : role === 'USER' ? 'prompt' : 'reply']} />
    );
  if (role !== 'USER') return <div className="chat-reply">{body}</div>;
  return (
    <div className="chat-prompt">
      <div className="facts">
        <strong className="grow">{agentId ? 'Task' : 'Prompt'}</strong>
        {opens && (
          <>
            <OutcomeBadge outcome={opens.outcome} />
            <span>Run {opens.number}</span>
            {opens.durationMs !== null && <span>{duration(opens.durationMs)}</span>}
            <Cost usage={opens.usage} />
          </>
        )}
        <time dateTime={occurredAt} title={dateAndTime(occurredAt)}>
          {timeOfDay(occurredAt)}
        </time>
      </div>
      {body}
    </div>
  );
}

export const ChatLine = memo((props: Props) => {
  const { session, outline, previous, line } = props;
  const { agentId } = outline;
  return (
    <div className={agentId ? 'chat-aside' : undefined}>
      {agentId && agentId !== previous?.agentId && (
        <div className="facts chat-agent">
          <span>
            <WorkflowIcon size={12} />
            <span className="clip">{agentName(session, agentId)}</span>
          </span>
        </div>
      )}
      {!line ? (
        <div className={outline.toolCall ? 'chat-blank' : 'chat-blank tall'} />
      ) : line.toolCall ? (
        <Call {...props} call={line.toolCall} />
      ) : (
        <Message outline={outline} line={line} />
      )}
    </div>
  );
});
