import type { ResultOf } from 'gql.tada';
import { useRef } from 'react';
import { graphql } from '../data/graphql.ts';
import { read, useLoad } from '../data/use-query.ts';

const PAGE_LINES = 1000;
const OUTLINE = graphql(`
  query ChatOutline($id: ID!, $after: Int, $limit: Int) {
    session(id: $id) {
      chat(after: $after, limit: $limit, roles: [USER, ASSISTANT, TOOL_CALL]) { sequence role occurredAt agentId toolCall { id } }
    }
  }
`);
export type OutlineLine = NonNullable<ResultOf<typeof OUTLINE>['session']>['chat'][number];

const inTime = (a: OutlineLine, b: OutlineLine) =>
  a.occurredAt === b.occurredAt ? a.sequence - b.sequence : a.occurredAt < b.occurredAt ? -1 : 1;

/**
 * Every line of a Chat, without its content, in the order in which it happened. Sequences are commit order, in which a
 * transcript's lines trail the hooks; but they never shift, so a refresh asks only for what is new.
 */
export function useChatOutline(id: string) {
  const known = useRef({ after: 0, lines: [] as OutlineLine[] });

  async function load(preview: (first: OutlineLine[]) => void): Promise<OutlineLine[]> {
    let { after, lines } = known.current;
    for (let hasMore = true; hasMore;) {
      const page = (await read(OUTLINE, { id, after, limit: PAGE_LINES })).session?.chat ?? [];
      if (page.length > 0) lines = [...lines, ...page].sort(inTime);
      if (after === 0) preview(lines);
      after = page.at(-1)?.sequence ?? after;
      hasMore = page.length === PAGE_LINES;
    }
    known.current = { after, lines };
    return lines;
  }

  return useLoad(['outline', id], load, { live: { sessionId: id } });
}
