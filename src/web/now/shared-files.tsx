import { FileDiffIcon } from '@primer/octicons-react';
import type { ResultOf } from 'gql.tada';
import { graphql } from '../data/graphql.ts';
import { NAMED, SessionLink } from '../session/session-link.tsx';
import { count, lastSegment } from '../text/format.ts';

export const CONFLICT = graphql('fragment Conflict on FileConflict { path sessions { ...Named } }', [NAMED]);
export type Conflict = ResultOf<typeof CONFLICT>;

/** A line for each other live session that edits the same files as this one. */
export function SharedFiles({ sessionId, conflicts }: { sessionId: string; conflicts: Conflict[] }) {
  const shared = conflicts
    .filter(({ sessions }) => sessions.some(({ id }) => id === sessionId))
    .flatMap(({ path, sessions }) => sessions.filter(({ id }) => id !== sessionId).map((other) => ({ path, other })));
  return [...Map.groupBy(shared, ({ other }) => other.id).values()].map(
    ([first, ...more]) =>
      first && (
        <div
          key={first.other.id}
          className="row small text-warn"
          title={[first, ...more].map(({ path }) => path).join('\n')}
        >
          <FileDiffIcon size={12} />
          <span className="clip">
            <strong>{lastSegment(first.path)}</strong>
            {more.length > 0 ? ` and ${count(more.length)} more are` : ' is'} also edited by{' '}
            <SessionLink session={first.other} place={{ tab: 'files' }} className="link" />
          </span>
        </div>
      ),
  );
}
