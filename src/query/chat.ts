/** A session's Chat: prompts, replies, calls and results, on a sequence that is commit order and never shifts. */
import { printed } from '../model/json.ts';
import type { Role } from '../model/part.ts';
import { Problem } from '../model/problem.ts';
import { columnText } from '../store/merge/batch.ts';
import type { CallRow, MessageRow } from '../store/tables.ts';
import type { Scope } from './access.ts';
import { callsByKey } from './calls.ts';
import { eachOf, type Maybe } from './page.ts';
import { readParts } from './parts.ts';
import { perSession } from './per-session.ts';
import { type Run, rowsOfRuns } from './runs.ts';
import type { Session } from './sessions.ts';

export interface ChatLine extends MessageRow {
  call?: CallRow;
}

export interface ChatRange {
  limit: number;
  /** Sequences. With `before`, the page is the lines just before it. */
  after?: Maybe<number>;
  before?: Maybe<number>;
  /** In place of those: this many lines are passed over, in order of time. */
  offsetInTime?: number;
  sequences?: Maybe<number[]>;
  roles?: Maybe<Role[]>;
  /** One subagent's lines, or with an empty id the main thread's. */
  agentId?: Maybe<string>;
}

/** A page of each session's Chat, in order of sequence. The sessions must be in the viewer's sight. */
export async function chatPages(scope: Scope, sids: readonly number[], range: ChatRange): Promise<ChatLine[][]> {
  const { limit, after, before, offsetInTime, roles, agentId } = range;
  if (after != null && before != null) throw new Problem('invalid', 'Pass `after` or `before`, not both.');
  let query = scope.store.db.selectFrom('messages').selectAll().limit(limit);
  if (after != null) query = query.where('sequence', '>', after);
  if (before != null) query = query.where('sequence', '<', before);
  if (range.sequences) query = query.where('sequence', 'in', range.sequences.slice(0, limit));
  if (roles?.length) query = query.where('role', 'in', roles);
  if (agentId != null)
    query = agentId ? query.where('agent', '=', columnText(agentId)) : query.where('agent', 'is', null);
  if (offsetInTime !== undefined) query = query.orderBy('at').offset(offsetInTime);
  const ordered = query.orderBy('sequence', before == null ? 'asc' : 'desc');
  const pages: ChatLine[][] = await perSession(scope, sids, (sid) => ordered.where('session', '=', sid));

  const toolLines = pages.flat().filter((line) => line.call_key !== null);
  const calls = await callsByKey(scope, toolLines);
  for (const [index, line] of toolLines.entries()) line.call = calls[index];
  return before == null ? pages : pages.map((page) => page.toReversed());
}

export const chatPage = async (scope: Scope, session: Session, range: ChatRange): Promise<ChatLine[]> =>
  (await chatPages(scope, [session.row.sid], range))[0] ?? [];

/** Each line's text; a tool's input is JSON. Undefined where no content is kept or the viewer may not read it. */
export async function contentOfLines(
  scope: Scope,
  lines: readonly ChatLine[],
): Promise<(string | Problem | undefined)[]> {
  const refs = lines.map(({ owner, session, role, seq, call }) => ({
    owner,
    session,
    role,
    seq: seq ?? (role === 'tool_call' ? call?.input_seq : call?.output_seq),
    callId: call?.id,
  }));
  return (await readParts(scope, refs)).map((part) =>
    part === undefined || part instanceof Error ? part : printed(part),
  );
}

const prompts = ({ store }: Scope) =>
  store.db
    .selectFrom('messages')
    .selectAll()
    .where('text_key', 'is not', null)
    .where('role', '=', 'user')
    .where('agent', 'is', null)
    .orderBy('at')
    .orderBy('sequence');

/** The prompts of each session's main thread, oldest first. */
export async function promptsOf(scope: Scope, sessions: readonly Session[]): Promise<ChatLine[][]> {
  const sids = sessions.map(({ row }) => row.sid);
  return eachOf(sids, await prompts(scope).where('session', 'in', sids).execute());
}

export const promptsOfRuns = (scope: Scope, runs: readonly Run[]): Promise<ChatLine[][]> =>
  rowsOfRuns(runs, ({ condition }) => prompts(scope).where(condition).execute());

export async function lastRepliesOf(scope: Scope, sessions: readonly Session[]): Promise<(string | undefined)[]> {
  const refs = sessions.map(({ row, details }) => ({
    owner: row.owner,
    session: row.sid,
    role: 'assistant' as const,
    seq: details.lastReply?.[1],
  }));
  return (await readParts(scope, refs)).map((part) => (typeof part === 'string' ? part : undefined));
}
