import { APPROVAL_STATUSES, type Approval, statusOf } from '../../../guard/approval.ts';
import { diffOf } from '../../../guard/diff-of.ts';
import { commandIn } from '../../../guard/read-call.ts';
import { findSession, sessionsById } from '../../../query/sessions.ts';
import { builder, enumOf } from '../builder.ts';
import { SessionRef } from '../refs.ts';

const ApprovalRef = builder.objectRef<Approval>('Approval').implement({
  description: 'A call that waits for a person. Only its owner sees and answers it.',
  fields: (t) => ({
    id: t.exposeID('id'),
    sessionId: t.exposeString('sessionId'),
    session: t.field({
      type: SessionRef,
      nullable: true,
      resolve: ({ sessionId }, _, context) => context.load(sessionsById, sessionId),
    }),
    agentId: t.exposeString('agentId', { nullable: true }),
    toolName: t.exposeString('tool', { nullable: true }),
    command: t.string({ nullable: true, resolve: (approval) => commandIn(approval.client, approval) }),
    diff: t.string({ nullable: true, description: 'For an edit: its lines, marked with + and -.', resolve: diffOf }),
    input: t.string({
      nullable: true,
      description: 'The whole input, as JSON.',
      resolve: ({ input }) => JSON.stringify(input),
    }),
    cwd: t.exposeString('cwd', { nullable: true }),
    rule: t.exposeString('rule', { nullable: true, description: "Null for the client's own prompt." }),
    requestedAt: t.expose('at', { type: 'Time' }),
    expiresAt: t.expose('expiresAt', { type: 'Time' }),
    status: t.field({
      type: enumOf('ApprovalStatus', APPROVAL_STATUSES),
      resolve: (approval) => statusOf(approval, Date.now()),
    }),
    answerable: t.boolean({
      description: 'False when only its own terminal can answer it.',
      resolve: ({ route }) => route !== 'terminal',
    }),
    mayBeAnswered: t.exposeBoolean('isAtTerminal', {
      description: 'Its terminal asks too, and a yes given there shows only when the call ends.',
    }),
    waiting: t.boolean({
      description: 'False when the call was denied for now, and an approval lets its retry through.',
      resolve: ({ route }) => route !== 'retry',
    }),
  }),
});

builder.objectField(SessionRef, 'approvals', (t) =>
  t.field({
    type: [ApprovalRef],
    description: 'Its pending requests.',
    resolve: ({ row }, _, { services, viewer }) =>
      row.owner === viewer.owner
        ? services.guard.pendingRequests(row.owner).filter(({ sessionId }) => sessionId === row.id)
        : [],
  }),
);

builder.queryField('approvals', (t) =>
  t.field({
    type: [ApprovalRef],
    description: 'Pending requests, oldest first.',
    args: { sessionId: t.arg.string() },
    async resolve(_, args, context) {
      const wanted =
        args.sessionId == null ? undefined : ((await findSession(context, args.sessionId))?.row.id ?? args.sessionId);
      return context.services.guard
        .pendingRequests(context.viewer.owner)
        .filter(({ sessionId }) => sessionId === (wanted ?? sessionId));
    },
  }),
);

builder.mutationFields((t) => ({
  approve: t.field({
    type: ApprovalRef,
    description: 'Lets this one call through. The first answer wins, and a later one is an error.',
    args: { id: t.arg.string({ required: true }) },
    resolve: (_, { id }, { services, viewer }) => services.guard.answerRequest(viewer.owner, id, 'approved'),
  }),
  deny: t.field({
    type: ApprovalRef,
    args: { id: t.arg.string({ required: true }), reason: t.arg.string({ description: 'Told to the model.' }) },
    resolve: (_, { id, reason }, { services, viewer }) =>
      services.guard.answerRequest(viewer.owner, id, 'denied', reason ?? undefined),
  }),
}));
