import { mayReadContent } from '../../../query/access.ts';
import { type ChatLine, chatPages, contentOfLines, lastRepliesOf, promptsOf } from '../../../query/chat.ts';
import { digestsOf } from '../../../query/digest.ts';
import { pageOf } from '../../../query/page.ts';
import { runsOf } from '../../../query/runs.ts';
import { requireSession } from '../../../query/sessions.ts';
import { titleIn } from '../../../store/session-details.ts';
import { builder, enumOf } from '../builder.ts';
import type { Context } from '../context.ts';
import { noticeOfDamage } from '../notice-of-damage.ts';
import { RunRef, SessionRef, ToolCallRef } from '../refs.ts';
import { sessionOf } from '../session-of.ts';

const ChatRole = enumOf('ChatRole', ['user', 'assistant', 'tool_call', 'tool_result']);

const runOf = async (context: Context, line: ChatLine) =>
  (await context.load(runsOf, await sessionOf(context, line))).of(line.call ?? line);

const ChatEntry = builder.objectRef<ChatLine>('ChatEntry').implement({
  description: 'A line of the visible conversation. Never reasoning or a system prompt.',
  fields: (t) => ({
    sequence: t.exposeInt('sequence', { description: 'From 1, in commit order. It never shifts.' }),
    role: t.expose('role', { type: ChatRole }),
    phase: t.exposeString('phase', { nullable: true, description: 'commentary or final_answer, where it is known.' }),
    occurredAt: t.field({
      type: 'Time',
      resolve: (line) => (line.role === 'tool_call' && line.call ? line.call.at : line.at),
    }),
    agentId: t.string({ nullable: true, resolve: (line) => line.call?.agent ?? line.agent }),
    content: t.string({
      nullable: true,
      description: "Text; a tool's input is JSON.",
      args: { maxCharacters: t.arg.int() },
      resolve: async (line, { maxCharacters }, context) =>
        (await context.load(contentOfLines, line))?.slice(0, maxCharacters ?? undefined).toWellFormed(),
    }),
    text: t.string({
      nullable: true,
      description: '`content`, for a prompt or a reply alone.',
      resolve: (line, _, context) => (line.call_key === null ? context.load(contentOfLines, line) : null),
    }),
    opens: t.field({
      type: RunRef,
      nullable: true,
      description: '`run`, for a prompt of the main thread alone.',
      resolve: (line, _, context) => (line.role === 'user' && line.agent === null ? runOf(context, line) : null),
    }),
    toolCall: t.field({ type: ToolCallRef, nullable: true, resolve: (line) => line.call }),
    run: t.field({
      type: RunRef,
      nullable: true,
      resolve: (line, _, context) => runOf(context, line),
    }),
  }),
});

builder.objectFields(SessionRef, (t) => ({
  chatLength: t.int({ description: 'The sequence of its last Chat entry.', resolve: ({ row }) => row.message_count }),
  chat: t.field({
    type: [ChatEntry],
    description: 'In order of sequence: from the start, after a sequence, or just before one.',
    args: {
      limit: t.arg.int({ defaultValue: 100 }),
      after: t.arg.int(),
      before: t.arg.int(),
      sequences: t.arg.intList({ description: 'Only these lines.' }),
      roles: t.arg({ type: [ChatRole] }),
      agentId: t.arg.string({ description: 'One subagent; the empty string is the main thread.' }),
    },
    resolve: ({ row }, range, context) => context.load(chatPages, row.sid, { ...range, limit: pageOf(range).limit }),
  }),
  conversation: t.field({
    type: [ChatEntry],
    description: 'The Chat in order of time. Imported files arrive in any order, so this can differ from `chat`.',
    args: { limit: t.arg.int({ defaultValue: 100 }), offset: t.arg.int(), roles: t.arg({ type: [ChatRole] }) },
    resolve({ row }, { roles, ...page }, context) {
      const { limit, offset } = pageOf(page);
      return context.load(chatPages, row.sid, { limit, offsetInTime: offset, roles });
    },
  }),
  title: t.string({
    nullable: true,
    description: "The client's title for it; else the start of its first prompt.",
    resolve: ({ row, details }, _, { viewer }) =>
      mayReadContent(viewer, { owner: row.owner, session: row.sid }) ? titleIn(details) : null,
  }),
  lastReply: t.string({ nullable: true, resolve: (session, _, context) => context.load(lastRepliesOf, session) }),
  prompts: t.stringList({
    description: "The main thread's, oldest first.",
    async resolve(session, _, context) {
      const lines = await context.load(promptsOf, session);
      const texts = await Promise.all(lines.map((line) => context.load(contentOfLines, line).catch(noticeOfDamage)));
      return texts.filter((text) => text !== undefined);
    },
  }),
  summary: t.string({
    nullable: true,
    description: 'A digest of its prompts, files, commands and failures. It is made from the record, with no model.',
    resolve: (session, _, context) => context.load(digestsOf, session),
  }),
}));

builder.mutationField('summarizeSession', (t) =>
  t.field({
    type: SessionRef,
    description: 'Returns the session, whose `summary` is a digest of all that is recorded so far.',
    args: { sessionId: t.arg.string({ required: true }) },
    resolve: (_, { sessionId }, context) => requireSession(context, sessionId),
  }),
);
