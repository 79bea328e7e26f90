import { readDecisions } from '../../../guard/decision-log.ts';
import { type FileConflict, fileConflicts } from '../../../guard/file-conflicts.ts';
import type { GuardChange } from '../../../guard/ledger.ts';
import { DECISION_ACTIONS, type Decision } from '../../../guard/outcome.ts';
import { isInSight } from '../../../query/access.ts';
import { summaryOfCall } from '../../../query/call-summary.ts';
import { callsByKey, inputsOf } from '../../../query/calls.ts';
import { pageOf } from '../../../query/page.ts';
import { findSession, sessionsById } from '../../../query/sessions.ts';
import { builder, enumOf } from '../builder.ts';
import { feed } from '../feed.ts';
import { SessionRef } from '../refs.ts';

const DecisionAction = enumOf('DecisionAction', DECISION_ACTIONS);

const DecisionRef = builder.objectRef<Decision>('Decision').implement({
  description: "A line of the guard's log. Only its owner sees it.",
  fields: (t) => ({
    id: t.exposeID('id'),
    at: t.expose('at', { type: 'Time' }),
    action: t.expose('action', { type: DecisionAction }),
    code: t.exposeString('code', { nullable: true, description: 'Such as runtime_stopped or rule_denied.' }),
    rule: t.exposeString('rule', { nullable: true, description: 'The rule or the limit behind it.' }),
    reason: t.exposeString('reason'),
    sessionId: t.exposeString('sessionId', { nullable: true }),
    session: t.field({
      type: SessionRef,
      nullable: true,
      resolve: ({ sessionId }, _, context) => (sessionId === undefined ? null : context.load(sessionsById, sessionId)),
    }),
    agentId: t.exposeString('agentId', { nullable: true }),
    toolName: t.exposeString('tool', { nullable: true }),
    toolUseId: t.exposeString('callId', { nullable: true }),
    command: t.string({
      nullable: true,
      description: "The start of the call's command, or else its file or its input.",
      async resolve({ sessionId, callId }, _, context) {
        const session = sessionId === undefined ? undefined : await context.load(sessionsById, sessionId);
        if (!session || !callId) return null;
        const call = await context.load(callsByKey, {
          session: session.row.sid,
          call_key: context.store.sealer.fingerprint(callId),
        });
        const input = call && (await context.load(inputsOf, call));
        return summaryOfCall(session.row.client, call?.name ?? '', input) || null;
      },
    }),
  }),
});

const FileConflictRef = builder.objectRef<FileConflict>('FileConflict').implement({
  fields: (t) => ({ path: t.exposeString('path'), sessions: t.expose('sessions', { type: [SessionRef] }) }),
});

builder.objectField(SessionRef, 'decisions', (t) =>
  t.field({
    type: [DecisionRef],
    args: { limit: t.arg.int() },
    resolve: ({ row }, args, { store, viewer }) =>
      row.owner === viewer.owner ? readDecisions(store, row.owner, { sessionId: row.id, ...pageOf(args) }) : [],
  }),
);

builder.queryFields((t) => ({
  decisions: t.field({
    type: [DecisionRef],
    description: 'Newest first.',
    args: {
      sessionId: t.arg.string(),
      action: t.arg({ type: DecisionAction }),
      rule: t.arg.string(),
      limit: t.arg.int(),
      offset: t.arg.int(),
    },
    async resolve(_, args, context) {
      const sessionId =
        args.sessionId == null ? undefined : ((await findSession(context, args.sessionId))?.row.id ?? args.sessionId);
      const filter = { sessionId, actions: args.action ? [args.action] : undefined, rule: args.rule ?? undefined };
      return readDecisions(context.store, context.viewer.owner, { ...filter, ...pageOf(args) });
    },
  }),
  fileConflicts: t.field({
    type: [FileConflictRef],
    description: 'Files that two live sessions have edited in the last 30 minutes.',
    resolve: (_, __, context) => fileConflicts(context),
  }),
}));

const EVENT_KINDS = ['control', 'approval', 'decision', 'rules'] as const;
interface GuardEvent {
  kind: (typeof EVENT_KINDS)[number];
  sessionId?: string;
}

function eventOf(change: GuardChange): GuardEvent {
  if (change.kind === 'decision') return { kind: 'decision', sessionId: change.decision.sessionId };
  if (change.kind === 'request') return { kind: 'approval', sessionId: change.approval.sessionId };
  if (change.kind === 'close') return { kind: 'approval' };
  if (change.kind === 'refresh') return { kind: change.of === 'rules' ? 'rules' : 'control' };
  const about = change.kind === 'restrain' ? change.control.scope : change.kind === 'resume' ? change.scope : change;
  return { kind: 'control', sessionId: 'sessionId' in about ? about.sessionId : undefined };
}

builder.subscriptionField('guardChanged', (t) =>
  t.field({
    type: builder.objectRef<GuardEvent>('GuardEvent').implement({
      fields: (t) => ({
        kind: t.expose('kind', { type: enumOf('GuardEventKind', EVENT_KINDS) }),
        sessionId: t.exposeString('sessionId', {
          nullable: true,
          description: 'Null when it may concern any session.',
        }),
      }),
    }),
    description: 'Says that controls, approvals, decisions or rules have changed, so that they can be read again.',
    subscribe: (_, __, context) =>
      feed<GuardEvent>(context, (push) =>
        context.services.guard.ledger.listen(
          (owner, change) => isInSight(context.viewer, owner) && push(eventOf(change)),
        ),
      ),
    resolve: (event) => event,
  }),
);
