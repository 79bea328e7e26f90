import { MAX_PAGE_SIZE } from '../../../model/limits.ts';
import type { ContentBlock } from '../../../model/transcript.ts';
import { pageOf } from '../../../query/page.ts';
import { findSession } from '../../../query/sessions.ts';
import { readTranscripts, type TranscriptLine, transcriptCounts } from '../../../query/transcript.ts';
import { columnsOf } from '../../../store/token-columns.ts';
import { builder } from '../builder.ts';
import { ProjectRef, SessionRef, SubagentRef } from '../refs.ts';
import { sessionOf } from '../session-of.ts';
import { TokenUsageRef } from './usage.ts';

const block = <Type extends ContentBlock['type']>(name: string) =>
  builder.objectRef<Extract<ContentBlock, { type: Type }>>(name);

const BLOCKS = {
  text: block<'text'>('TextBlock').implement({ fields: (t) => ({ text: t.exposeString('text') }) }),
  thinking: block<'thinking'>('ThinkingBlock').implement({ fields: (t) => ({ thinking: t.exposeString('thinking') }) }),
  tool_use: block<'tool_use'>('ToolUseBlock').implement({
    fields: (t) => ({
      id: t.exposeString('id'),
      name: t.exposeString('name'),
      inputJson: t.string({ resolve: ({ input }) => JSON.stringify(input) }),
    }),
  }),
  tool_result: block<'tool_result'>('ToolResultBlock').implement({
    fields: (t) => ({
      toolUseId: t.exposeString('toolUseId'),
      content: t.exposeString('content'),
      isError: t.exposeBoolean('isError'),
    }),
  }),
};

const ContentBlockRef = builder.unionType('ContentBlock', {
  types: Object.values(BLOCKS),
  resolveType: ({ type }) => BLOCKS[type],
});

const TranscriptMessageRef = builder.objectRef<TranscriptLine>('TranscriptMessage').implement({
  description: 'One line of a transcript.',
  fields: (t) => ({
    type: t.exposeString('type'),
    uuid: t.exposeString('uuid', { nullable: true }),
    parentUuid: t.exposeString('parentUuid', { nullable: true }),
    timestamp: t.expose('at', { type: 'Time', description: 'For a line with no time, that of the line before.' }),
    role: t.exposeString('role', { nullable: true }),
    isSidechain: t.exposeBoolean('isSidechain', { description: "It is a subagent's." }),
    content: t.string({
      nullable: true,
      description: 'Its text blocks, joined.',
      resolve: ({ blocks }) => blocks.flatMap((each) => (each.type === 'text' ? each.text : [])).join('\n') || null,
    }),
    contentBlocks: t.expose('blocks', { type: [ContentBlockRef] }),
    tokenUsage: t.field({
      type: TokenUsageRef,
      nullable: true,
      description: "Several lines can repeat one response's usage, so do not add these up.",
      resolve: ({ tokens }) => tokens && columnsOf(tokens),
    }),
    raw: t.exposeString('raw', { description: 'The whole redacted JSON.' }),
  }),
});

const pageArguments = builder.args((t) => ({ limit: t.int({ defaultValue: MAX_PAGE_SIZE }), offset: t.int() }));

builder.queryField('transcript', (t) =>
  t.field({
    type: [TranscriptMessageRef],
    description: "The main thread's lines, in order. Empty for an unknown session.",
    args: { sessionId: t.arg.id({ required: true }), ...pageArguments },
    async resolve(_, args, context) {
      const session = await findSession(context, args.sessionId);
      return session ? context.load(readTranscripts, { session: session.row, ...pageOf(args, MAX_PAGE_SIZE) }) : [];
    },
  }),
);

builder.objectField(SessionRef, 'transcript', (t) =>
  t.field({
    type: [TranscriptMessageRef],
    description: "The main thread's lines, in order.",
    args: pageArguments,
    resolve: ({ row }, args, context) =>
      context.load(readTranscripts, { session: row, ...pageOf(args, MAX_PAGE_SIZE) }),
  }),
);

builder.objectField(SubagentRef, 'transcript', (t) =>
  t.field({
    type: [TranscriptMessageRef],
    args: pageArguments,
    async resolve(agent, args, context) {
      const { row } = await sessionOf(context, agent);
      return context.load(readTranscripts, { session: row, agentId: agent.id, ...pageOf(args, MAX_PAGE_SIZE) });
    },
  }),
);

builder.objectField(ProjectRef, 'transcriptCount', (t) =>
  t.int({
    description: 'How many of its sessions have a transcript in the archive.',
    resolve: ({ key }, _, context) => context.load(transcriptCounts, key),
  }),
);
