import { ShieldCheckIcon } from '@primer/octicons-react';
import { Link } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { useParameters } from '../data/use-parameters.ts';
import { useQuery } from '../data/use-query.ts';
import { NAMED, pathOf, SessionLink } from '../session/session-link.tsx';
import { sentence } from '../text/format.ts';
import { Ticks } from '../text/ticks.tsx';
import { visible } from '../text/visible.ts';
import { chosen, type Options, Select } from '../ui/choices.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/page.tsx';
import { offsetOf, PAGE_ROWS, Pager } from '../ui/pager.tsx';
import { Table, timeColumn } from '../ui/table.tsx';
import { ACTION_TONES, type Action, ActionBadge } from './action-badge.tsx';

const DECISIONS = graphql(
  `query Decisions($action: DecisionAction, $limit: Int, $offset: Int) {
    decisions(action: $action, limit: $limit, offset: $offset) { id at action rule reason toolUseId command session { ...Named } }
  }`,
  [NAMED],
);
const ACTIONS: Options<Action | ''> = [
  ['', 'All actions'],
  ...Object.keys(ACTION_TONES).map((action) => [action as Action, sentence(action)] as const),
];

export function DecisionLog() {
  const [given, change] = useParameters('action', 'page');
  const [action, offset] = [chosen(ACTIONS, given.action), offsetOf(given.page)];
  const query = useQuery(
    DECISIONS,
    { action: action || null, limit: PAGE_ROWS + 1, offset },
    { live: { everyMs: 1000 }, keepPrevious: true },
  );
  return (
    <Panel
      title="Decisions"
      actions={
        <Select
          label="Action"
          options={ACTIONS}
          value={action}
          onChange={(value) => change({ action: value, page: '' })}
        />
      }
    >
      <Loaded query={query}>
        {({ decisions }) => (
          <>
            {decisions.length === 0 ? (
              <Empty icon={ShieldCheckIcon} title="No decisions">
                <p>Each call that is denied, held or flagged is listed here, with every stop and approval.</p>
              </Empty>
            ) : (
              <Table
                rows={decisions.slice(0, PAGE_ROWS)}
                keyOf={({ id }) => id}
                columns={[
                  { title: 'Action', cell: (decision) => <ActionBadge action={decision.action} /> },
                  {
                    title: 'Call and reason',
                    kind: 'main',
                    cell: ({ command, reason, session, toolUseId }) => (
                      <>
                        {command && session && (
                          <div className="clip">
                            <Link className="mono" title={command} href={pathOf(session.id, { call: toolUseId })}>
                              {visible(command)}
                            </Link>
                          </div>
                        )}
                        <div className={command ? 'clip small muted' : 'clip'} title={reason}>
                          <Ticks text={reason} />
                        </div>
                      </>
                    ),
                  },
                  {
                    title: 'Rule',
                    isOptional: true,
                    cell: ({ rule }) => (
                      <span className="brief clip" title={rule ?? ''}>
                        {rule}
                      </span>
                    ),
                  },
                  {
                    title: 'Session',
                    isOptional: true,
                    cell: ({ session }) => session && <SessionLink session={session} className="brief clip" />,
                  },
                  timeColumn('When', 'at'),
                ]}
              />
            )}
            <Pager offset={offset} hasMore={decisions.length > PAGE_ROWS} onChange={(page) => change({ page })} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
