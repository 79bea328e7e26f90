import { PauseIcon, PlayIcon, SquareFillIcon } from '@primer/octicons-react';
import { Button } from '../ui/button.tsx';
import { control } from './control.ts';

/** `held` is the kind of control that the session or subagent is under. */
export const Brakes = ({
  scope,
  held,
}: {
  scope: { sessionId: string; agentId?: string };
  held: 'STOP' | 'PAUSE' | undefined;
}) => (
  <div className="row fixed">
    <Button icon={held ? PlayIcon : PauseIcon} onClick={() => control(held ? 'resume' : 'pause', scope)}>
      {held ? 'Resume' : 'Pause'}
    </Button>
    {/* It keeps its place, so that a double click on Stop cannot land on Resume. */}
    <Button look="danger" icon={SquareFillIcon} disabled={held === 'STOP'} onClick={() => control('stop', scope)}>
      Stop
    </Button>
  </div>
);
