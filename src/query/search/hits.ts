import type { SessionClient } from '../../model/client.ts';
import { digestOf } from '../../model/fact.ts';
import type { Item } from '../../model/item.ts';
import { asObject } from '../../model/json.ts';
import type { Role } from '../../model/part.ts';
import { Problem } from '../../model/problem.ts';
import type { NumberedItem } from '../../store/archive.ts';
import type { ChunkPlace } from '../../store/search-index.ts';
import {
  callsOfParts,
  isRepeatedInput,
  type PartCall,
  type SearchablePart,
  searchableParts,
} from '../../store/searchable-parts.ts';
import { projectIn } from '../../store/session-details.ts';
import type { MessageRow, SessionRow } from '../../store/tables.ts';
import { readContent, type Scope } from '../access.ts';
import type { Maybe } from '../page.ts';
import { type Session, sessionsBySid } from '../sessions.ts';
import type { Matcher } from './matcher.ts';
import { type Snippet, snippetOf } from './snippet.ts';

export interface SearchFilter {
  /** A session's sid. */
  session?: Maybe<number>;
  project?: Maybe<string>;
  /** The session's project, or the folder that the event came from. */
  cwd?: Maybe<string>;
  client?: Maybe<SessionClient>;
  tool?: Maybe<string>;
  role?: Maybe<Role>;
  /** From this time on, and up to but not including that one. */
  since?: Maybe<number>;
  until?: Maybe<number>;
}

export interface SearchHit {
  session: Session;
  seq: number;
  /** Tells apart the hits of one item. */
  part: number;
  at: number;
  role: Role;
  /** Set when the item is a hook. */
  hookId?: string;
  call?: PartCall;
  message?: Pick<MessageRow, 'sequence' | 'agent' | 'sources'> & { digest: string };
  snippet: Snippet;
}

type Match = SearchablePart & { part: number; snippet: Snippet };

function isInFolder({ details }: Session, item: Item, folder: string): boolean {
  const cwd = item.kind === 'hook' ? asObject(JSON.parse(item.body))?.cwd : details.cwd?.[1];
  return folder === cwd || folder === projectIn(details);
}

/** Reads chunks for one search, and returns what in them truly matches, each call and message once. */
export function createHitReader(scope: Scope, matcher: Matcher, filter: SearchFilter) {
  const { store } = scope;
  const damage = new Set<string>();

  const sessions = new Map<number, Promise<Session | undefined>>();
  async function loadSession(sid: number): Promise<Session | undefined> {
    const [session] = await sessionsBySid(scope, [sid]);
    if (!session || (filter.session ?? sid) !== sid || (filter.client ?? session.row.client) !== session.row.client)
      return;
    return filter.project == null || filter.project === projectIn(session.details) ? session : undefined;
  }

  const messages = new Map<number, ReturnType<typeof loadMessages>>();
  async function loadMessages(sid: number) {
    const rows = await store.db
      .selectFrom('messages')
      .select(['seq', 'role', 'sequence', 'agent', 'sources'])
      .where('session', '=', sid)
      .where('text_key', 'is not', null)
      .execute();
    return new Map(rows.map((row) => [`${row.seq} ${row.role}`, row]));
  }

  async function matchesIn({ sid, owner, client }: SessionRow, seqs: number[]): Promise<Match[]> {
    const items = await readContent(
      scope,
      seqs.map((seq) => ({ owner, session: sid, seq })),
    );
    const readable = seqs.flatMap((seq, index): NumberedItem[] => {
      const item = items[index];
      if (item instanceof Problem) damage.add(item.message);
      return item && !(item instanceof Problem) ? [{ seq, item }] : [];
    });
    const parts = readable
      .flatMap((item) => searchableParts(client, item).map((part, index) => ({ ...part, part: index })))
      .filter(({ role }) => (filter.role ?? role) === role);
    const spans = await matcher.find(parts.map((part) => part.text));
    return parts.flatMap((part, index) =>
      spans[index] ? [{ ...part, snippet: snippetOf(part.text, spans[index]) }] : [],
    );
  }

  /** Each source words a result in its own way, so all are searched. The store's choice speaks for them if it matches. */
  async function withoutRepeatedResults(session: SessionRow, hits: SearchHit[], searched: number[]) {
    const isRepeat = ({ role, call, seq }: SearchHit) => role === 'tool_result' && call && call.output_seq !== seq;
    const chosen = new Set(hits.filter(isRepeat).flatMap(({ call }) => call?.output_seq ?? []));
    const elsewhere = [...chosen.difference(new Set(searched))];
    const spoken = new Set([
      ...hits.filter((hit) => hit.role === 'tool_result' && !isRepeat(hit)).map((hit) => `${hit.seq} ${hit.call?.id}`),
      ...(elsewhere.length > 0 ? await matchesIn(session, elsewhere) : [])
        .filter((match) => match.role === 'tool_result')
        .map((match) => `${match.seq} ${match.callId}`),
    ]);
    return hits.filter((hit) => !isRepeat(hit) || !spoken.has(`${hit.call?.output_seq} ${hit.call?.id}`));
  }

  async function hitsIn(session: Session, seqs: number[]): Promise<SearchHit[]> {
    const { row } = session;
    const matches = await matchesIn(row, seqs);
    const callOf = await callsOfParts(store, row.sid, matches);
    const hits: SearchHit[] = [];
    for (const match of matches) {
      const { seq, part, item, role, snippet } = match;
      const call = callOf(match);
      if (isRepeatedInput(match, call)) continue;
      if (filter.tool != null && call?.name?.toLowerCase() !== filter.tool.toLowerCase()) continue;
      if (filter.cwd != null && !isInFolder(session, item, filter.cwd)) continue;
      const hit = {
        session,
        seq,
        part,
        at: item.at,
        role,
        call,
        snippet,
        hookId: item.kind === 'hook' ? item.name : undefined,
      };
      if (role === 'tool_call' || role === 'tool_result') hits.push(hit);
      else {
        // A message's row names the item that reported it first. Any other item only repeats it.
        const message = (await messages.getOrInsertComputed(row.sid, loadMessages)).get(`${seq} ${role}`);
        if (message) hits.push({ ...hit, message: { ...message, digest: digestOf(match.text) } });
      }
    }
    return withoutRepeatedResults(row, hits, seqs);
  }

  return {
    /** What could not be read, so far. */
    damage,
    async hitsOf(chunks: ChunkPlace[]): Promise<SearchHit[]> {
      const hits: SearchHit[][] = [];
      for (const [sid, group] of Map.groupBy(chunks, (chunk) => chunk.session)) {
        const session = await sessions.getOrInsertComputed(sid, loadSession);
        const seqs = group.flatMap(({ firstSeq, lastSeq }) =>
          Array.from({ length: lastSeq - firstSeq + 1 }, (_, offset) => firstSeq + offset),
        );
        if (session) hits.push(await hitsIn(session, seqs));
      }
      return hits.flat();
    },
  };
}
