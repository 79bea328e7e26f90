import { CheckCircleIcon } from '@primer/octicons-react';
import { graphql } from '../data/graphql.ts';
import { useQuery } from '../data/use-query.ts';
import { Code } from '../text/code.tsx';
import { counted, indentedJson } from '../text/format.ts';
import { Ticks } from '../text/ticks.tsx';
import { Badge } from '../ui/badge.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/page.tsx';

const DRIFT = graphql('query Drift { drift { client version event message breaking count example } }');

export const Drift = () => (
  <Panel title="Payload drift" hint="Where a client sends something unexpected">
    <Loaded query={useQuery(DRIFT, {}, { live: { everyMs: 10_000 } })}>
      {({ drift }) =>
        drift.length === 0 ? (
          <Empty icon={CheckCircleIcon} title="No drift">
            <p>No payload differs from what Hookline knows of its client.</p>
          </Empty>
        ) : (
          <div className="list">
            {drift.map(({ client, version, event, message, breaking, count, example }) => (
              <Disclosure
                key={`${client} ${version} ${event} ${message}`}
                summary={
                  <>
                    <span className="grow">
                      <Ticks text={message} />
                      <span className="facts">
                        <span>{event}</span>
                        <span>
                          {client} {version}
                        </span>
                        <span>{counted(count, 'payload')}</span>
                      </span>
                    </span>
                    <Badge tone={breaking ? 'bad' : 'neutral'}>{breaking ? 'Breaking' : 'Added'}</Badge>
                  </>
                }
              >
                <Code text={indentedJson(example)} language="json" lines={30} />
              </Disclosure>
            ))}
          </div>
        )
      }
    </Loaded>
  </Panel>
);
