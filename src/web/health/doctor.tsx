import { PlayIcon } from '@primer/octicons-react';
import type { ResultOf } from 'gql.tada';
import { useState } from 'react';
import { graphql } from '../data/graphql.ts';
import { execute } from '../data/request.ts';
import { Ticks } from '../text/ticks.tsx';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Panel } from '../ui/page.tsx';

const DOCTOR = graphql('query Doctor { doctor { check status message fix } }');
const MARKS = {
  OK: <Badge tone="good">OK</Badge>,
  WARNING: <Badge tone="warn">Warning</Badge>,
  PROBLEM: <Badge tone="bad">Problem</Badge>,
};

export function Doctor() {
  const [findings, setFindings] = useState<ResultOf<typeof DOCTOR>['doctor']>();
  return (
    <Panel
      title="Checks"
      actions={
        <Button icon={PlayIcon} onClick={async () => setFindings((await execute(DOCTOR, {})).doctor)}>
          Run checks
        </Button>
      }
    >
      <ul className="list" aria-live="polite">
        {findings
          ?.toSorted((a, b) => Number(a.status === 'OK') - Number(b.status === 'OK'))
          .map(({ check, status, message, fix }) => (
            <li key={`${check} ${message}`} className="row">
              <div className="grow">
                <Ticks text={message} />
                {fix && (
                  <p className="muted">
                    <Ticks text={fix} />
                  </p>
                )}
              </div>
              {MARKS[status]}
            </li>
          )) ?? (
          <li className="muted">
            The checks of <code>hookline doctor</code> send a real event through each installed hook, and name the fix
            for whatever is wrong.
          </li>
        )}
      </ul>
    </Panel>
  );
}
