import { FileDirectoryIcon, SearchIcon } from '@primer/octicons-react';
import type { VariablesOf } from 'gql.tada';
import { useState } from 'react';
import { Link } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { useQuery } from '../data/use-query.ts';
import { NAMED, pathOf, titleOf } from '../session/session-link.tsx';
import { counted, dateAndTime, lastSegment } from '../text/format.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Ago } from '../ui/time.tsx';

const SEARCH = graphql(
  `query Search($query: String!, $mode: SearchMode, $filter: SearchFilter, $after: String) {
    searchPaged(query: $query, mode: $mode, filter: $filter, first: 30, after: $after) {
      nodes { at role toolName callId sequence before hit after session { ...Named clientTitle project { path } } }
      pageInfo { endCursor }
      stoppedAt backlog warnings
    }
  }`,
  [NAMED],
);

export const ROLES = { USER: 'Prompt', ASSISTANT: 'Reply', TOOL_CALL: 'Tool input', TOOL_RESULT: 'Tool output' };

/** One page of results, and on request the next, which is another of these. */
export function Results({ request }: { request: VariablesOf<typeof SEARCH> }) {
  const [next, setNext] = useState<string>();
  // A scan is too costly to repeat, and new hits would push others into the gap before the next page.
  const isLive = request.mode === 'WORDS' && !request.after && !next;
  const query = useQuery(SEARCH, request, { live: isLive && { everyMs: 3000 } });
  return (
    <Loaded query={query}>
      {({
        searchPaged: {
          nodes,
          pageInfo: { endCursor },
          stoppedAt,
          backlog,
          warnings,
        },
      }) => (
        <>
          {warnings.map((warning) => (
            <div key={warning}>
              <Notice>{warning}</Notice>
            </div>
          ))}
          {backlog > 0 && !request.after && (
            <p className="muted">{counted(backlog, 'event')} still to be indexed, so results may be missing.</p>
          )}
          {nodes.map(({ session, role, ...result }) => (
            <Link
              key={`${session.id} ${role} ${result.callId ?? result.sequence ?? result.at}`}
              className="result"
              href={pathOf(session.id, { line: result.sequence, call: result.callId, mark: result.hit })}
            >
              <span className="row">
                <strong className="clip">{titleOf(session)}</strong>
                <span className="facts grow result-origin wide-only">
                  {session.project && (
                    <span>
                      <FileDirectoryIcon size={12} />
                      {lastSegment(session.project.path)}
                    </span>
                  )}
                  <span>{session.clientTitle}</span>
                </span>
                <span className="small muted result-time">
                  <Ago at={result.at} />
                </span>
              </span>
              <span className={result.callId ? 'result-text mono' : 'result-text'}>
                <Badge>
                  {result.toolName ? `${result.toolName} ${role === 'TOOL_CALL' ? 'input' : 'output'}` : ROLES[role]}
                </Badge>{' '}
                {result.before}
                <mark>{result.hit}</mark>
                {result.after}
              </span>
            </Link>
          ))}
          {nodes.length === 0 && !endCursor && (
            <Empty icon={SearchIcon} title={request.after ? 'No older results' : 'No results'}>
              {!request.after && (
                <p>Try fewer filters{request.mode === 'WORDS' && ', or Substring to find part of a word'}.</p>
              )}
            </Empty>
          )}
          {next ? (
            <Results request={{ ...request, after: next }} />
          ) : (
            endCursor && (
              <div className="row">
                <span className="grow muted">{stoppedAt && `Searched back to ${dateAndTime(stoppedAt)}.`}</span>
                <Button onClick={() => setNext(endCursor)}>Show older results</Button>
              </div>
            )
          )}
        </>
      )}
    </Loaded>
  );
}
