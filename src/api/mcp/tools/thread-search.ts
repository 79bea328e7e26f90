import type { CallToolResult } from '@modelcontextprotocol/server';
import { sequencesOfHits } from '../../../query/search/hit-links.ts';
import type { SearchHit } from '../../../query/search/hits.ts';
import { search } from '../../../query/search/search.ts';
import { markedSnippet } from '../../../query/search/snippet.ts';
import type { Session } from '../../../query/sessions.ts';
import { covers, type Grant } from '../../access/grants.ts';
import type { ToolCall } from '../connection.ts';
import type { Input } from '../parameters.ts';
import { coveredBy, foreign, grantsOf, logReads, type Read, scopeOf, sharedThread } from '../shared-threads.ts';

const DEFAULT_SEARCH_RESULTS = 10;
const MAX_HIT_CHARACTERS = 200;

async function searchUnder(call: ToolCall, grant: Grant, query: string, limit: number, only?: Session) {
  const { housekeeper } = call.services;
  const [session] = only || grant.session_id === null ? [only] : await coveredBy(call, grant, 1);
  if (!session && grant.session_id !== null) return { grant, hits: [], hasMore: false };
  const filter = session ? { session: session.row.sid } : { project: grant.project };
  const { hits, next } = await housekeeper.withIndex(grant.owner, (index) =>
    search(scopeOf(call, grant), index, { query, mode: 'words', filter, limit }),
  );
  return { grant, hits, hasMore: next !== undefined };
}

function describeHit({ session, role, call, at, snippet }: SearchHit, sequence: number | undefined) {
  return {
    agent_id: session.row.id,
    sequence,
    role,
    tool_name: call?.name ?? undefined,
    occurred_at: new Date(at).toISOString(),
    snippet: markedSnippet({ ...snippet, hit: snippet.hit.slice(0, MAX_HIT_CHARACTERS).toWellFormed() }),
  };
}

export async function searchThreads(call: ToolCall, input: Input<'threads_search'>): Promise<CallToolResult> {
  const { query, agent_id, limit = DEFAULT_SEARCH_RESULTS } = input;
  const one = agent_id ? await sharedThread(call, agent_id) : undefined;
  const grants = one ? [one.grant] : await grantsOf(call);
  const pages = await Promise.all(grants.map((grant) => searchUnder(call, grant, query, limit, one?.session)));
  const distinct = new Map(
    pages.flatMap(({ hits }) => hits).map((hit) => [`${hit.session.row.sid} ${hit.seq} ${hit.part}`, hit]),
  );
  const hits = [...distinct.values()].sort((a, b) => b.at - a.at).slice(0, limit);
  const reads = grants.flatMap((grant): Read[] => {
    const byThread = Map.groupBy(
      hits.filter(({ session }) => covers(grant, session)),
      ({ session }) => session.row.id,
    );
    return byThread.size > 0
      ? [...byThread].map(([sessionId, { length }]) => ({ grant, sessionId, results: length }))
      : [{ grant, results: 0 }];
  });
  await logReads(call, 'threads_search', reads);
  const sequences = await sequencesOfHits(call, hits);
  const results = hits.map((hit, index) => describeHit(hit, sequences[index]));
  return foreign({ results, has_more: distinct.size > limit || pages.some(({ hasMore }) => hasMore) });
}
