import { WebhookIcon } from '@primer/octicons-react';
import { graphql } from '../data/graphql.ts';
import { useParameters } from '../data/use-parameters.ts';
import { useQuery } from '../data/use-query.ts';
import { Code } from '../text/code.tsx';
import { count, counted, dateAndTime, indentedJson, timeOfDay, within } from '../text/format.ts';
import { visible } from '../text/visible.ts';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/choices.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Panel } from '../ui/page.tsx';
import type { Subject } from './subject.ts';

const EVENTS = graphql(`
  query Events($id: String, $type: String, $after: String) {
    hooksPaged(sessionId: $id, eventType: $type, first: 100, after: $after) {
      totalCount
      pageInfo { hasNextPage endCursor }
      edges { node { id eventName toolName recordedAt toolCall { summary } } }
    }
  }
`);
const EVENT_TYPES = graphql('query EventTypes { stats { hooksByEventType { eventType } } }');
const PAYLOAD = graphql('query Payload($id: ID!) { hook(id: $id) { payload cutFromBytes } }');

function Payload({ id }: { id: string }) {
  return (
    <Loaded query={useQuery(PAYLOAD, { id }, { live: false })}>
      {({ hook }) => (
        <div className="call-detail">
          {hook?.cutFromBytes && (
            <Notice>It was cut from {count(hook.cutFromBytes)} bytes, which is over the limit.</Notice>
          )}
          <div className="row small muted call-heading">
            <span className="grow mono">{id}</span>
            <CopyButton text={hook?.payload ?? ''} label="Copy the payload" />
          </div>
          {hook?.payload ? (
            <Code text={indentedJson(hook.payload)} language="json" lines={60} />
          ) : (
            <p className="muted">Its content is not yours to read.</p>
          )}
        </div>
      )}
    </Loaded>
  );
}

export function Events({ session }: { session: Subject }) {
  const [{ type, after }, change] = useParameters('type', 'after');
  const query = useQuery(
    EVENTS,
    { id: session.id, type, after },
    { live: { sessionId: session.id }, keepPrevious: true },
  );
  const types =
    useQuery(EVENT_TYPES, {}, { live: false }).data?.stats.hooksByEventType.map(({ eventType }) => eventType) ?? [];
  const options = [['', 'All events'] as const, ...types.toSorted().map((name) => [name, name] as const)];
  return (
    <section className="session-page" aria-label="Events">
      <div className="page">
        <Panel
          title="Hook events"
          hint={query.data && `${counted(query.data.hooksPaged.totalCount, 'event')}, newest first`}
          actions={
            <Select<string>
              label="Event"
              options={options}
              value={type}
              onChange={(value) => change({ type: value, after: '' })}
            />
          }
        >
          <Loaded query={query}>
            {({ hooksPaged: { edges, pageInfo } }) => (
              <>
                <div className="list">
                  {edges.map(({ node: { id, eventName, toolName, recordedAt, toolCall } }) => (
                    <Disclosure
                      key={id}
                      summary={
                        <>
                          <time className="small muted fixed" dateTime={recordedAt} title={dateAndTime(recordedAt)}>
                            {timeOfDay(recordedAt)}
                          </time>
                          <strong className="event-name clip">{eventName}</strong>
                          <span className="clip action-name">{toolName}</span>
                          <span className="mono muted clip grow">
                            {toolCall && visible(within(session.cwd, toolCall.summary))}
                          </span>
                        </>
                      }
                    >
                      <Payload id={id} />
                    </Disclosure>
                  ))}
                </div>
                {edges.length === 0 && (
                  <Empty icon={WebhookIcon} title="No hook events">
                    {!type && <p>This session is known from its transcript alone.</p>}
                  </Empty>
                )}
                {(after || pageInfo.hasNextPage) && (
                  <div className="pager">
                    <span className="grow" />
                    <Button disabled={!after} onClick={() => change({ after: '' })}>
                      Newest
                    </Button>
                    <Button
                      isRepeatable
                      disabled={!pageInfo.hasNextPage}
                      onClick={() => change({ after: pageInfo.endCursor ?? '' })}
                    >
                      Older
                    </Button>
                  </div>
                )}
              </>
            )}
          </Loaded>
        </Panel>
      </div>
    </section>
  );
}
