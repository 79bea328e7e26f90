import { Problem } from '../../model/problem.ts';
import { sessionsById } from '../../query/sessions.ts';
import { checkedId } from '../../record/normaliser.ts';
import { holdsSession } from '../access/session-claims.ts';
import type { ToolCall } from './connection.ts';

/** A thread that makes a call was active a moment ago, so calls and subagents need no index across all sessions. */
const RECENT_SESSIONS = 200;

interface Thread {
  sessionId: string;
  agentId?: string;
}

const recentSessions = ({ store, viewer }: ToolCall) =>
  store.db
    .selectFrom('sessions')
    .select(['sid', 'id'])
    .where('owner', '=', viewer.owner)
    .orderBy('last_at', 'desc')
    .limit(RECENT_SESSIONS)
    .as('recent');

/** The caller's own among these, if there is exactly one. */
async function onlyOwn(
  { store, caller }: ToolCall,
  rows: { id: string; agent: string | null }[],
): Promise<Thread | undefined> {
  const isOwn = await Promise.all(rows.map(({ id }) => holdsSession(store, caller, id)));
  const [row, another] = rows.filter((_, index) => isOwn[index]);
  return row && !another ? { sessionId: row.id, agentId: row.agent ?? undefined } : undefined;
}

/** A subagent has a thread id of its own, and its Chat is its session's. */
async function threadWithId(call: ToolCall, threadId: string): Promise<Thread> {
  const parents = await call.store.db
    .selectFrom(recentSessions(call))
    .innerJoin('agents', (join) => join.onRef('agents.session', '=', 'recent.sid').on('agents.id', '=', threadId))
    .select(['recent.id', 'agents.id as agent'])
    .execute();
  return (await onlyOwn(call, parents)) ?? { sessionId: threadId };
}

async function threadOfCall(call: ToolCall, callId: string): Promise<Thread | undefined> {
  const key = call.store.sealer.fingerprint(callId);
  const sessions = await call.store.db
    .selectFrom(recentSessions(call))
    .innerJoin('calls', (join) => join.onRef('calls.session', '=', 'recent.sid').on('calls.key', '=', key))
    .select(['recent.id', 'calls.agent'])
    .where('calls.counted', '=', 1)
    .execute();
  return onlyOwn(call, sessions);
}

/** `/clear` ends the session that started a stdio server, and the server is not told the new one. */
async function launchThread(call: ToolCall, sessionId: string): Promise<Thread | undefined> {
  const [session] = await sessionsById(call, [sessionId]);
  return session?.row.state === 'ended' ? undefined : { sessionId };
}

/** The thread that a call says it comes from. Whether that is the caller's own is still to be checked. */
export async function findCurrentThread(call: ToolCall): Promise<Thread | undefined> {
  await call.services.intake.settled();
  const { threadId, callId } = call.origin;
  if (threadId) return threadWithId(call, checkedId(threadId, 'The thread id'));
  const joined = callId && (await threadOfCall(call, callId));
  if (joined) return joined;
  if (call.session) return { sessionId: call.session };
  return call.launchSession ? launchThread(call, call.launchSession) : undefined;
}

export async function currentThread(call: ToolCall): Promise<Thread> {
  const thread = await findCurrentThread(call);
  if (thread) return thread;
  throw new Problem(
    'invalid',
    'Hookline cannot tell which thread this is. Name it with the X-Hookline-Session header, `hookline mcp --session ID` or _meta.threadId, or run `hookline install` so that its calls are recorded.',
  );
}

/** A hook's template cannot pass an optional `agent_id` on, but a subagent's request names a thread of its own. */
export const subagentOf = ({ origin: { threadId } }: ToolCall, sessionId: string): string | undefined =>
  threadId && threadId !== sessionId ? checkedId(threadId, '_meta.threadId') : undefined;
