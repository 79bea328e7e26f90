import { StopIcon, SyncIcon } from '@primer/octicons-react';
import type { ResultOf } from 'gql.tada';
import { graphql } from '../data/graphql.ts';
import { APPROVAL, Approval } from '../guard/approval.tsx';
import { CAUSES, CONTROL, ControlsInForce } from '../guard/controls-in-force.tsx';
import { counted } from '../text/format.ts';
import { Notice } from '../ui/notice.tsx';

export const ALERTS = graphql(
  `fragment Alerts on Session {
    id: ref backgroundTaskCount
    approvals { ...Approval }
    control { status control { kind cause } }
    agentControls { ...Control }
  }`,
  [APPROVAL, CONTROL],
);

/** What a person should know or decide about a session. */
export function Alerts({
  session: { id, approvals, control, agentControls, backgroundTaskCount },
}: {
  session: ResultOf<typeof ALERTS>;
}) {
  const cause = control && CAUSES[control.control.cause];
  const isStopped = control?.control.kind === 'STOP';
  return (
    <>
      {approvals.map((approval) => (
        <Approval key={approval.id} approval={approval} />
      ))}
      {cause && (
        <Notice tone="bad" icon={StopIcon}>
          {cause}
        </Notice>
      )}
      <ControlsInForce controls={agentControls.map((each) => ({ ...each, sessionId: id }))} />
      {backgroundTaskCount > 0 && (
        <Notice tone={isStopped ? 'warn' : 'neutral'} icon={SyncIcon}>
          {counted(backgroundTaskCount, 'background task')} outlived its last turn.
          {isStopped && ' A stop does not end background work.'}
        </Notice>
      )}
    </>
  );
}
