import type { SessionClient } from '../../model/client.ts';
import { digestOf } from '../../model/fact.ts';
import type { Item } from '../../model/item.ts';
import { asObject } from '../../model/json.ts';
import type { Role } from '../../model/part.ts';
import { Problem } from '../../model/problem.ts';
import type { Reading } from '../../store/archive.ts';
import type { NumberedItem } from '../../store/sealed-block.ts';
import type { Candidate } from '../../store/search-index.ts';
import {
  callsOfParts,
  isRepeat,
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

type Times = NonNullable<Reading['times']>;
type Match = SearchablePart & { part: number; snippet: Snippet };

const isOfCall = ({ role }: Match) => role === 'tool_call' || role === 'tool_result';

function isInFolder({ details }: Session, item: Item, folder: string): boolean {
  const cwd = item.kind === 'hook' ? asObject(JSON.parse(item.body))?.cwd : details.cwd?.[1];
  return folder === cwd || folder === projectIn(details);
}

/** Reads chunks for one search, and returns what in them truly matches, each call and message once. */
export function createHitReader(scope: Scope, matcher: Matcher, filter: SearchFilter) {
  const { store } = scope;
  const damage = new Set<string>();

  const sessions = new Map<number, Session | undefined>();
  const passes = ({ row, details }: Session) =>
    (filter.session ?? row.sid) === row.sid &&
    (filter.client ?? row.client) === row.client &&
    (filter.project == null || filter.project === projectIn(details));

  /** A message's row names the item that reported it first. Any other item only repeats it. */
  async function messagesAt(sid: number, seqs: number[]) {
    if (seqs.length === 0) return;
    const own = store.db.selectFrom('messages').where('session', '=', sid);
    const sequences = own.select('sequence').where('text_key', 'is not', null).where('seq', 'in', seqs);
    const query = own.select(['seq', 'role', 'sequence', 'agent', 'sources']).where('sequence', 'in', sequences);
    return new Map((await query.execute()).map((row) => [`${row.seq} ${row.role}`, row]));
  }

  async function read({ sid, owner }: SessionRow, seqs: number[], times?: Times): Promise<NumberedItem[]> {
    const items = await readContent(
      { ...scope, times },
      seqs.map((seq) => ({ owner, session: sid, seq })),
    );
    return seqs.flatMap((seq, index) => {
      const item = items[index];
      if (item instanceof Problem) damage.add(item.message);
      return item && !(item instanceof Problem) ? [{ seq, item }] : [];
    });
  }

  async function matchesIn({ client }: SessionRow, items: NumberedItem[]): Promise<Match[]> {
    const parts = items
      .filter(({ item }) => matcher.traces.every((trace) => trace.test(item.body)))
      .flatMap((item) => searchableParts(client, item).map((part, index) => ({ ...part, part: index })))
      .filter(({ role }) => (filter.role ?? role) === role);
    const spans = await matcher.find(parts.map((part) => part.text));
    return parts.flatMap((part, index) =>
      spans[index] ? [{ ...part, snippet: snippetOf(part.text, spans[index]) }] : [],
    );
  }

  /** Each source words a result in its own way, so all are searched. The store's choice speaks for them if it matches. */
  async function withoutRepeatedResults(session: SessionRow, hits: SearchHit[], searched: NumberedItem[]) {
    const isSecondary = ({ role, call, seq }: SearchHit) => role === 'tool_result' && call && call.output_seq !== seq;
    const chosen = new Set(hits.filter(isSecondary).flatMap(({ call }) => call?.output_seq ?? []));
    const elsewhere = [...chosen.difference(new Set(searched.map(({ seq }) => seq)))];
    const spoken = new Set([
      ...hits
        .filter((hit) => hit.role === 'tool_result' && !isSecondary(hit))
        .map((hit) => `${hit.seq} ${hit.call?.id}`),
      ...(elsewhere.length > 0 ? await matchesIn(session, await read(session, elsewhere)) : [])
        .filter((match) => match.role === 'tool_result')
        .map((match) => `${match.seq} ${match.callId}`),
    ]);
    return hits.filter((hit) => !isSecondary(hit) || !spoken.has(`${hit.call?.output_seq} ${hit.call?.id}`));
  }

  async function hitsIn(session: Session, items: NumberedItem[]): Promise<SearchHit[]> {
    const { row } = session;
    const matches = await matchesIn(row, items);
    if (matches.length === 0) return [];
    const callOf = await callsOfParts(store, row.sid, matches);
    const messages = await messagesAt(
      row.sid,
      matches.flatMap((match) => (isOfCall(match) ? [] : match.seq)),
    );
    const hits: SearchHit[] = [];
    for (const match of matches) {
      const { seq, part, item, role, snippet } = match;
      const call = callOf(match);
      if (isRepeat(match, call)) continue;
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
      if (isOfCall(match)) hits.push(hit);
      else {
        const message = messages?.get(`${seq} ${role}`);
        if (message) hits.push({ ...hit, message: { ...message, digest: digestOf(match.text) } });
      }
    }
    return withoutRepeatedResults(row, hits, items);
  }

  return {
    /** What could not be read, so far. */
    damage,
    /** Looks up the sessions of chunks that are yet to be read, all at once. */
    async expect(chunks: Candidate[]): Promise<void> {
      const unknown = [...new Set(chunks.map((chunk) => chunk.session))].filter((sid) => !sessions.has(sid));
      const loaded = unknown.length > 0 ? await sessionsBySid(scope, unknown) : [];
      for (const [index, sid] of unknown.entries()) sessions.set(sid, loaded[index]);
    },
    async hitsOf({ session: sid, firstSeq, lastSeq }: Candidate, times: Times): Promise<SearchHit[]> {
      const session = sessions.get(sid);
      if (!session || !passes(session)) return [];
      const seqs = Array.from({ length: lastSeq - firstSeq + 1 }, (_, offset) => firstSeq + offset);
      return hitsIn(session, await read(session.row, seqs, times));
    },
  };
}
