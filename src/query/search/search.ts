/**
 * The index hands out chunks by the time of their latest item, newest first. Chunks of different sessions overlap in
 * time, so a hit takes its place in the page only when no unread chunk can hold a newer one.
 */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Problem } from '../../model/problem.ts';
import { createTermBlinder } from '../../privacy/term-blinder.ts';
import type { Candidate, SearchIndex } from '../../store/search-index.ts';
import { facet } from '../../store/searchable-parts.ts';
import type { Store } from '../../store/store.ts';
import type { Scope } from '../access.ts';
import type { Maybe } from '../page.ts';
import { createHitReader, type SearchFilter, type SearchHit } from './hits.ts';
import { createMatcher, type SearchMode } from './matcher.ts';

/** A page that is not full by then ends, and says where the next goes on. */
const MAX_PAGE_MS = 3000;
const CANDIDATES_PER_QUERY = 32;
/** More words than this narrow nothing further. All are still confirmed in the text. */
const MAX_CLAUSES = 24;
const END_OF_TIME = 2 ** 50;

export interface SearchRequest {
  query: string;
  mode: SearchMode;
  filter: SearchFilter;
  limit: number;
  after?: Maybe<string>;
  /** Whose index is read: the viewer's own, unless the filter names a session that was shared with the viewer. */
  owner?: number;
}

export interface SearchPage {
  hits: SearchHit[];
  /** Present when there is, or may be, more. */
  next?: string;
  /** Set when time ran out before the page was full: nothing older than this has been read yet. */
  stoppedAt?: number;
  warnings: string[];
}

type Position = [at: number, session: number, seq: number, part: number];
const positionOf = ({ at, session, seq, part }: SearchHit): Position => [at, session.row.sid, seq, part];
const newestFirst = (a: Position, b: Position) => b[0] - a[0] || b[1] - a[1] || b[2] - a[2] || b[3] - a[3];
const encode = (position: Position) => Buffer.from(position.join(' ')).toString('base64url');

function decode(cursor: string): Position {
  const position = Buffer.from(cursor, 'base64url').toString().split(' ').map(Number);
  if (position.length === 4 && position.every((value) => Math.abs(value) <= END_OF_TIME)) return position as Position;
  throw new Problem('invalid', 'That is not the cursor of a search. Use the one that the page before gave.');
}

function filterClauses({ sealer }: Store, { session, project, cwd, client, tool, role }: SearchFilter): number[][][] {
  const clauses: number[][][] = [];
  if (session != null) clauses.push([[facet('session', session)]]);
  if (project != null) clauses.push([[facet('project', sealer.fingerprint(project))]]);
  if (cwd != null) clauses.push([[facet('cwd', sealer.fingerprint(cwd))]]);
  if (client != null) clauses.push([[facet('client', client)]]);
  if (tool != null) clauses.push([[facet('tool', tool)], [facet('tool', '')]]);
  if (role != null) clauses.push([[facet('role', role)]]);
  return clauses;
}

export async function search(
  scope: Scope,
  index: SearchIndex,
  { query, mode, filter, limit, after, owner = scope.viewer.owner }: SearchRequest,
  maxMs = MAX_PAGE_MS,
): Promise<SearchPage> {
  const { store } = scope;
  const deadline = performance.now() + maxMs;
  const start: Position = after ? decode(after) : [END_OF_TIME, 0, 0, 0];
  const [since, until] = [filter.since ?? 0, filter.until ?? END_OF_TIME];
  using matcher = createMatcher(query, mode);
  const reader = createHitReader(scope, matcher, filter);

  const blind = createTermBlinder(store.dataKey);
  const asked = [...matcher.clauses.slice(0, MAX_CLAUSES), ...filterClauses(store, filter)];
  const clauses = (asked.length > 0 ? asked : [[[facet('any')]]]).map((clause) =>
    clause.map((terms) => blind(owner, terms)),
  );
  const range = { since: Math.floor(since), until: Math.floor(Math.min(until, start[0])) };
  async function fetchBelow(belowRank: number): Promise<Candidate[]> {
    const chunks = await index.candidates({ owner, clauses, ...range, belowRank, limit: CANDIDATES_PER_QUERY });
    await reader.expect(chunks);
    return chunks;
  }

  let hits: SearchHit[] = [];
  const page = (rest: Partial<SearchPage>): SearchPage => ({ hits, warnings: [...reader.damage], ...rest });
  let unread = await fetchBelow(Number.MAX_SAFE_INTEGER);
  for (let chunk = unread.shift(); chunk; chunk = unread.shift()) {
    const times = { oldest: Math.max(since, hits[limit]?.at ?? 0), newest: Math.min(until, start[0]) };
    const found = await reader.hitsOf(chunk, times);
    if (found.length > 0) hits = bestOf([...hits, ...found.filter(({ at }) => at < until)], start, limit + 1);
    // Hooks are answered between two chunks.
    await nextTurn();
    if (unread.length === 0) unread = await fetchBelow(chunk.rank);

    const settledFrom = (unread[0]?.rank ?? -1) + 1;
    if ((hits[limit]?.at ?? -1) >= settledFrom) break;
    // It stops only once it has passed its start, so that each page gets further than the last.
    if (unread[0] && performance.now() > deadline && settledFrom < start[0]) {
      hits = hits.filter(({ at }) => at >= settledFrom);
      return page({ next: encode([settledFrom, 0, 0, 0]), stoppedAt: settledFrom });
    }
  }
  const hasMore = hits.splice(limit).length > 0;
  const last = hits.at(-1);
  return page({ next: hasMore && last ? encode(positionOf(last)) : undefined });
}

/** The first `count` hits past `start`, with one for each call's result. */
function bestOf(hits: SearchHit[], start: Position, count: number): SearchHit[] {
  const seen = new Set<string>();
  return hits
    .sort((a, b) => newestFirst(positionOf(a), positionOf(b)))
    .filter(({ session, role, call }) => !call || seen.size < seen.add(`${session.row.sid} ${role} ${call.key}`).size)
    .filter((hit) => newestFirst(start, positionOf(hit)) < 0)
    .slice(0, count);
}
