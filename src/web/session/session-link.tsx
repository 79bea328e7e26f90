import type { ResultOf } from 'gql.tada';
import { Link } from 'wouter';
import { graphql } from '../data/graphql.ts';
import { shortId } from '../text/format.ts';

/** Throughout the page a session's `id` is its `ref`, since on a team server two users can have one id. */
export const NAMED = graphql('fragment Named on Session { id: ref title }');
type Session = ResultOf<typeof NAMED>;

export const titleOf = ({ id, title }: Session): string => title || `Session ${shortId(id)}`;

/** A place in a session: a tab, and in the Chat a line or a call, with the text to mark there. */
export interface Place {
  tab?: string;
  line?: number | null;
  call?: string | null;
  mark?: string;
}

export function pathOf(sessionId: string, { tab, ...place }: Place = {}): string {
  const search = new URLSearchParams(
    Object.entries(place).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])),
  );
  return `/sessions/${encodeURIComponent(sessionId)}${tab ? `/${tab}` : ''}${search.size > 0 ? `?${search}` : ''}`;
}

export const SessionLink = ({
  session,
  place,
  className = 'clip',
}: {
  session: Session;
  place?: Place;
  className?: string;
}) => (
  <Link href={pathOf(session.id, place)} className={className} title={titleOf(session)}>
    {titleOf(session)}
  </Link>
);
