import { PlayIcon } from '@primer/octicons-react';
import type { ResultOf } from 'gql.tada';
import { useState } from 'react';
import { Link } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { execute } from '../data/request.ts';
import { createSignal, useSignal } from '../data/signal.ts';
import { pathOf } from '../session/session-link.tsx';
import { count, counted } from '../text/format.ts';
import { visible } from '../text/visible.ts';
import { Button } from '../ui/button.tsx';
import { Panel } from '../ui/page.tsx';
import { Table, timeColumn } from '../ui/table.tsx';
import { ActionBadge } from './action-badge.tsx';
import { Mistakes } from './rule-files.tsx';

const TRY_RULES = graphql(`
  query TryRules($text: String!) {
    tryRules(text: $text, limit: 50) {
      mistakes { line message }
      callsChecked isComplete
      counts { count }
      matches { rule action toolUseId at summary session { id: ref } }
    }
  }
`);

/** Outside the component, so that it is still there after a look at one of its matches. */
const draft = createSignal('[[rule]]\nname = "pushing needs consent"\naction = "ask"\ncommand = "git push"\n');

export function RuleTrial() {
  const text = useSignal(draft);
  const [trial, setTrial] = useState<ResultOf<typeof TRY_RULES>['tryRules']>();
  const total = trial?.counts.reduce((sum, rule) => sum + rule.count, 0) ?? 0;
  return (
    <Panel title="Try a rule on your history" hint="Nothing is saved">
      <div className="panel-body stack">
        <textarea
          className="field"
          aria-label="Rules to try"
          rows={7}
          spellCheck={false}
          value={text}
          onChange={({ target }) => draft.set(target.value)}
        />
        <div className="row">
          <Button
            look="primary"
            icon={PlayIcon}
            onClick={async () => setTrial((await execute(TRY_RULES, { text })).tryRules)}
          >
            Try on history
          </Button>
          <span role="status" className="muted">
            {trial?.mistakes.length === 0 &&
              `${counted(total, 'match', 'matches')} in ${trial.isComplete ? 'all' : 'the latest'} ${counted(trial.callsChecked, 'call')}`}
            {trial && total > trial.matches.length && `; ${count(trial.matches.length)} shown`}
          </span>
        </div>
        {trial && <Mistakes mistakes={trial.mistakes} />}
      </div>
      {trial && trial.matches.length > 0 && (
        <Table
          rows={trial.matches}
          keyOf={({ session, toolUseId, rule }) => `${session.id} ${toolUseId} ${rule}`}
          columns={[
            {
              title: 'Would',
              cell: ({ action, rule }) => (
                <span title={rule}>
                  <ActionBadge action={action} />
                </span>
              ),
            },
            {
              title: 'Call',
              kind: 'main',
              cell: ({ session, toolUseId, summary }) => (
                <Link className="mono" title={summary} href={pathOf(session.id, { call: toolUseId })}>
                  {visible(summary)}
                </Link>
              ),
            },
            timeColumn('When', 'at'),
          ]}
        />
      )}
    </Panel>
  );
}
