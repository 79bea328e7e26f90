import { sessionClientNamed } from '../../../model/client.ts';
import { MAX_PAGE_SIZE } from '../../../model/limits.ts';
import { agentsOf, descriptionOf } from '../../../query/agents.ts';
import { type DisplayedMessage, displayedMessagesOf } from '../../../query/hook-content.ts';
import { hooksOfSessions } from '../../../query/hooks.ts';
import { pageOf } from '../../../query/page.ts';
import { activityOf, isAgentActive, isBusy } from '../../../query/session-state.ts';
import { countSessions, findSession, listSessions, type Session, sessionsById } from '../../../query/sessions.ts';
import { builder, enumOf } from '../builder.ts';
import type { Context } from '../context.ts';
import { HookRef, SessionRef, SubagentRef } from '../refs.ts';
import { sessionOf } from '../session-of.ts';

const SessionState = enumOf('SessionState', ['working', 'needs_you', 'idle', 'ended']);
const SessionStatus = enumOf('SessionStatus', ['active', 'idle', 'stopped'], '`state` in three words.');
const STATUS_OF = { working: 'active', needs_you: 'active', idle: 'idle', ended: 'stopped' } as const;

export const activityIn = async (context: Context, session: Session) =>
  activityOf(session, session.row.state === 'ended' ? [] : await context.load(agentsOf, session));

const DisplayedMessageRef = builder.objectRef<DisplayedMessage>('DisplayedMessage').implement({
  description: 'The pieces of MessageDisplay, joined. That event is recorded only after `install --all-events`.',
  fields: (t) => ({
    id: t.exposeID('id'),
    turnId: t.exposeString('turnId', { nullable: true }),
    text: t.exposeString('text'),
    final: t.exposeBoolean('isComplete', { description: 'Its last piece has come, and none is missing.' }),
    recordedAt: t.expose('at', { type: 'Time' }),
  }),
});

SubagentRef.implement({
  fields: (t) => ({
    id: t.exposeID('id'),
    agentType: t.exposeString('type', { nullable: true }),
    description: t.string({ nullable: true, resolve: (agent, _, context) => descriptionOf(context, agent) }),
    parentAgentId: t.exposeString('parent_id', { nullable: true }),
    toolUseId: t.exposeString('call_id', { nullable: true, description: 'The call that started it.' }),
    startedAt: t.expose('first_at', { type: 'Time' }),
    lastSeenAt: t.expose('last_at', { type: 'Time' }),
    state: t.field({
      type: SessionState,
      async resolve(agent, _, context) {
        const session = await sessionOf(context, agent);
        const { state } = await activityIn(context, session);
        return isAgentActive(session, agent) && isBusy({ state }) ? agent.state : 'ended';
      },
    }),
  }),
});

SessionRef.implement({
  description: 'One conversation with a client, with all its subagents.',
  fields: (t) => ({
    id: t.id({ resolve: ({ row }) => row.id }),
    client: t.string({ description: 'claude-code, codex or bridge.', resolve: ({ row }) => row.client }),
    clientVersion: t.string({ nullable: true, resolve: ({ details }) => details.version?.[1] }),
    cwd: t.string({
      nullable: true,
      description: 'The folder that it started in.',
      resolve: ({ details }) => details.cwd?.[1],
    }),
    gitBranch: t.string({ nullable: true, resolve: ({ details }) => details.gitBranch?.[1] }),
    model: t.string({
      nullable: true,
      description: "The main thread's latest.",
      resolve: ({ details }) => details.model?.[1],
    }),
    firstSeenAt: t.field({ type: 'Time', resolve: ({ row }) => row.first_at }),
    lastSeenAt: t.field({ type: 'Time', resolve: ({ row }) => row.last_at }),
    durationSeconds: t.float({ resolve: ({ row }) => (row.last_at - row.first_at) / 1000 }),
    hookCount: t.int({ resolve: ({ row }) => row.hook_count }),
    toolCallCount: t.int({ resolve: ({ row }) => row.call_count }),
    errorCount: t.int({ description: 'Its failed tool calls.', resolve: ({ row }) => row.error_count }),
    backgroundTaskCount: t.int({
      description: 'What was still running when its last turn ended.',
      resolve: ({ row, details }) => (row.state === 'ended' ? 0 : (details.backgroundTasks?.[1] ?? 0)),
    }),
    state: t.field({
      type: SessionState,
      resolve: async (session, _, context) => (await activityIn(context, session)).state,
    }),
    stateReason: t.string({
      nullable: true,
      description: 'Such as permission, question, finished, interrupted, api_error, exited, client_gone or silent.',
      resolve: async (session, _, context) => (await activityIn(context, session)).reason,
    }),
    stateSince: t.field({
      type: 'Time',
      resolve: async (session, _, context) => (await activityIn(context, session)).since,
    }),
    status: t.field({
      type: SessionStatus,
      resolve: async (session, _, context) => STATUS_OF[(await activityIn(context, session)).state],
    }),
    parentId: t.id({
      nullable: true,
      description: 'The session that it was forked from.',
      resolve: ({ row }) => row.parent_id,
    }),
    parent: t.field({
      type: SessionRef,
      nullable: true,
      resolve: ({ row }, _, context) =>
        row.parent_id === null ? null : context.load(sessionsById, row.parent_id, row.owner),
    }),
    subagents: t.field({ type: [SubagentRef], resolve: (session, _, context) => context.load(agentsOf, session) }),
    hooks: t.field({
      type: [HookRef],
      description: 'Oldest first.',
      args: { limit: t.arg.int({ defaultValue: MAX_PAGE_SIZE }), offset: t.arg.int() },
      resolve: ({ row }, page, context) => context.load(hooksOfSessions, row.sid, pageOf(page)),
    }),
    displayedMessages: t.field({
      type: [DisplayedMessageRef],
      resolve: ({ row }, _, context) => context.load(displayedMessagesOf, row.sid),
    }),
  }),
});

builder.queryFields((t) => {
  const filterArguments = {
    owner: t.arg.string({ description: "A user's name." }),
    project: t.arg.string({ description: "A project's path." }),
    client: t.arg.string(),
    since: t.arg({ type: 'Time' }),
    until: t.arg({ type: 'Time' }),
    live: t.arg.boolean({ description: 'Only those that have not ended, or only those that have.' }),
    withErrors: t.arg.boolean(),
  };
  const clientIn = (name?: string | null) => (name == null ? null : sessionClientNamed(name));
  return {
    sessions: t.field({
      type: [SessionRef],
      description: 'The most recently active first.',
      args: { ...filterArguments, limit: t.arg.int({ defaultValue: 50 }), offset: t.arg.int() },
      resolve: (_, args, context) => listSessions(context, { ...args, client: clientIn(args.client) }, pageOf(args)),
    }),
    sessionCount: t.int({
      args: filterArguments,
      resolve: (_, args, context) => countSessions(context, { ...args, client: clientIn(args.client) }),
    }),
    session: t.field({
      type: SessionRef,
      nullable: true,
      description: 'By its id, or by a start or end of the id that only one session has.',
      args: { id: t.arg.id({ required: true }) },
      resolve: (_, { id }, context) => findSession(context, id),
    }),
  };
});
