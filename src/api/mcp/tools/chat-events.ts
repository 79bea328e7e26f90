import type { CallToolResult } from '@modelcontextprotocol/server';
import { Problem } from '../../../model/problem.ts';
import type { Scope } from '../../../query/access.ts';
import { chatPage, contentOfLines } from '../../../query/chat.ts';
import { type Session, sessionsById } from '../../../query/sessions.ts';
import { holdsSession, notYourThread } from '../../access/session-claims.ts';
import type { ToolCall } from '../connection.ts';
import { currentThread } from '../current-thread.ts';
import { EVENTS_PER_PAGE, type Input } from '../parameters.ts';
import { jsonResult } from '../results.ts';

/** Keeps an answer below the 10 MB that the official client reads over stdio, however it is escaped. */
const MAX_PAGE_CHARACTERS = 1024 * 1024;

/** The clients cut a longer answer in its middle, or give the model a file in its place. */
const MODEL_PAGE_BYTES = 30_000;
const MODEL_EVENT_CHARACTERS = 4000;

/** The length to which the longest texts must be cut, so that all fit the budget. */
function fairLength(lengths: number[], budget: number): number {
  let left = budget;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return Infinity;
}

/** The first of these, as many as a model is shown whole, and at least one. */
function fitForModel<Event>(events: Event[]): Event[] {
  let bytes = 0;
  return events.filter((event, index) => {
    bytes += Buffer.byteLength(JSON.stringify(event));
    return index === 0 || bytes <= MODEL_PAGE_BYTES;
  });
}

export async function chatEvents(
  scope: Scope,
  session: Session,
  range: Input<'chat_events_list'>,
  { maxCharacters, isFromModel }: { maxCharacters: number; isFromModel?: boolean },
) {
  const { after, before, limit = EVENTS_PER_PAGE } = range;
  const lines = await chatPage(scope, session, { after, before, limit });
  const contents = await contentOfLines(scope, lines);
  const lengths = contents.map((content) => (typeof content === 'string' ? content.length : 0));
  const longest = isFromModel && lines.length > 1 ? MODEL_EVENT_CHARACTERS : fairLength(lengths, maxCharacters);
  let events = lines.map(({ sequence, role, phase, at, agent, call }, index) => {
    const content = contents[index];
    const text = typeof content === 'string' ? content : undefined;
    return {
      sequence,
      role,
      content: text?.slice(0, longest).toWellFormed() ?? null,
      truncated: (text !== undefined && text.length > longest) || undefined,
      error: content instanceof Problem ? content.message : undefined,
      phase: phase ?? undefined,
      tool_name: call?.name ?? undefined,
      tool_call_id: call?.id,
      subagent_id: agent ?? undefined,
      occurred_at: new Date(at).toISOString(),
    };
  });
  if (isFromModel) events = before === undefined ? fitForModel(events) : fitForModel(events.reverse()).reverse();
  const total = Math.max(session.row.message_count, lines.at(-1)?.sequence ?? 0);
  const has_more = before === undefined ? (events.at(-1)?.sequence ?? total) < total : (events[0]?.sequence ?? 1) > 1;
  return { events, has_more, last_sequence: total };
}

export async function listChat(call: ToolCall, range: Input<'chat_events_list'>): Promise<CallToolResult> {
  const { sessionId } = await currentThread(call);
  const [session] = await sessionsById(call, [sessionId]);
  if (!(await holdsSession(call.store, call.caller, sessionId)) || !session) throw notYourThread();
  const room = { maxCharacters: MAX_PAGE_CHARACTERS, isFromModel: call.origin.isFromModel };
  return jsonResult({ session_id: sessionId, ...(await chatEvents(call, session, range, room)) });
}
