import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Session } from '../../../query/sessions.ts';
import { projectIn, titleIn } from '../../../store/session-details.ts';
import { covers } from '../../access/grants.ts';
import type { ToolCall } from '../connection.ts';
import { type Input, MAX_THREAD_OFFSET } from '../parameters.ts';
import { coveredBy, foreign, grantsOf, logReads, scopeOf, sharedThread } from '../shared-threads.ts';
import { chatEvents } from './chat-events.ts';

const THREADS_PER_PAGE = 50;
/** Room for the largest captured event, when it is read alone. */
const MAX_PAGE_CHARACTERS = 128 * 1024;

const describeThread = ({ row, details }: Session) => ({
  agent_id: row.id,
  title: titleIn(details),
  client: row.client,
  project: projectIn(details),
  last_active_at: new Date(row.last_at).toISOString(),
  last_sequence: row.message_count,
});

export async function listThreads(call: ToolCall, { offset = 0 }: Input<'threads_list'>): Promise<CallToolResult> {
  const grants = await grantsOf(call);
  const end = offset + THREADS_PER_PAGE;
  const covered = (await Promise.all(grants.map((grant) => coveredBy(call, grant, end + 1)))).flat();
  const all = [...new Map(covered.map((session) => [session.row.sid, session])).values()];
  const page = all.sort((a, b) => b.row.last_at - a.row.last_at || b.row.sid - a.row.sid).slice(offset, end);
  const threads = page.map(describeThread);
  await logReads(
    call,
    'threads_list',
    grants.map((grant) => ({ grant, results: page.filter((session) => covers(grant, session)).length })),
  );
  return foreign({ threads, next_offset: all.length > end && end <= MAX_THREAD_OFFSET ? end : null });
}

export async function readThread(
  call: ToolCall,
  { agent_id, ...range }: Input<'threads_read'>,
): Promise<CallToolResult> {
  const { grant, session } = await sharedThread(call, agent_id);
  const room = { maxCharacters: MAX_PAGE_CHARACTERS, isFromModel: call.origin.isFromModel };
  const page = await chatEvents(scopeOf(call, grant), session, range, room);
  await logReads(call, 'threads_read', [{ grant, sessionId: agent_id, results: page.events.length }]);
  return foreign({ agent_id, ...page });
}
