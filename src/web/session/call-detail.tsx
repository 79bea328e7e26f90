import { graphql } from '../data/graphql.ts';
import { useQuery } from '../data/use-query.ts';
import { Code } from '../text/code.tsx';
import { Diff } from '../text/diff.tsx';
import { dateAndTime, duration, indentedJson } from '../text/format.ts';
import { plainOutput } from '../text/visible.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Loaded } from '../ui/loaded.tsx';

const CALL = graphql(`
  query Call($sessionId: ID!, $id: ID!) {
    session(id: $sessionId) { toolCall(id: $id) { command diff input outputFull outcome exitCode startedAt durationMs } }
  }
`);
const SHOWN_LINES = 24;

const Heading = ({ title, text }: { title: string; text: string }) => (
  <div className="row small muted call-heading">
    <span className="grow">{title}</span>
    <CopyButton text={text} label={`Copy the ${title.toLowerCase()}`} />
  </div>
);

/** A call's whole input and output. It is asked for again when `outcome` changes. */
export function CallDetail({ sessionId, id, outcome }: { sessionId: string; id: string; outcome?: string }) {
  const variables = { sessionId, id, outcome };
  const query = useQuery(CALL, variables, { live: false, keepPrevious: true });
  return (
    <Loaded query={query}>
      {({ session }) => {
        if (!session?.toolCall) return <p className="muted">This call is not in the record.</p>;
        const { command, diff, input, outputFull: output, exitCode, startedAt, durationMs } = session.toolCall;
        return (
          <div className="call-detail">
            {input !== null && <Heading title={command ? 'Command' : 'Input'} text={command ?? input} />}
            {diff ? (
              <Diff text={diff} lines={4 * SHOWN_LINES} />
            ) : (
              input !== null && (
                <Code text={command ?? indentedJson(input)} language={command ? 'shell' : 'json'} lines={SHOWN_LINES} />
              )
            )}
            {output && <Heading title="Output" text={output} />}
            {output && <Code text={plainOutput(output)} lines={SHOWN_LINES} />}
            <div className="facts">
              <span>{dateAndTime(startedAt)}</span>
              {durationMs !== null && <span>Took {duration(durationMs)}</span>}
              {exitCode !== null && <span>Exit code {exitCode}</span>}
              {input === null ? (
                <span>Its content was not kept, or is not yours to read</span>
              ) : (
                output === '' && <span>No output</span>
              )}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}
