import type { Rebuilt } from '../../../care/care.ts';
import type { Damage } from '../../../care/find-damage.ts';
import { type Selection, sessionsIn } from '../../../care/selection.ts';
import { isWipeDue } from '../../../care/wipe.ts';
import { Problem } from '../../../model/problem.ts';
import type { Maybe } from '../../../query/page.ts';
import { builder, enumOf } from '../builder.ts';

type Chosen = Awaited<ReturnType<typeof sessionsIn>>;

const ForgetScope = builder.inputType('ForgetScope', {
  description: 'Exactly one of these. It covers your own sessions only.',
  fields: (t) => ({
    sessionId: t.string({ description: 'An id, or a start or end that only one has.' }),
    project: t.string({ description: "The project's folder, as `projects` has it." }),
    before: t.field({ type: 'Time', description: 'Sessions whose last event is earlier than this.' }),
  }),
});

function selectionOf(scope: { sessionId?: Maybe<string>; project?: Maybe<string>; before?: Maybe<number> }): Selection {
  const { sessionId: session, project, before } = scope;
  const [only, ...more] = [
    session != null && { session },
    project != null && { project },
    before != null && { before },
  ].filter((given) => given !== false);
  if (only && more.length === 0) return only;
  throw new Problem('invalid', 'Give exactly one of sessionId, project and before.');
}

const ForgottenRef = builder.objectRef<Chosen>('Forgotten').implement({
  fields: (t) => ({
    sessionCount: t.int({ resolve: (sessions) => sessions.length }),
    sessionIds: t.stringList({ resolve: (sessions) => sessions.map(({ id }) => id) }),
    firstSeenAt: t.field({
      type: 'Time',
      nullable: true,
      resolve: (sessions) => sessions[0] && sessions.reduce((first, row) => Math.min(first, row.first_at), Infinity),
    }),
    lastSeenAt: t.field({ type: 'Time', nullable: true, resolve: (sessions) => sessions[0]?.last_at }),
  }),
});

const FailureRef = builder.objectRef<Rebuilt['failures'][number]>('RebuildFailure').implement({
  fields: (t) => ({ sessionId: t.exposeString('sessionId'), reason: t.exposeString('reason') }),
});

const RebuiltRef = builder.objectRef<Rebuilt>('Rebuilt').implement({
  fields: (t) => ({
    sessionCount: t.exposeInt('sessions'),
    redactedItems: t.exposeInt('redactedItems', { description: 'Archived items in which more was redacted.' }),
    failures: t.expose('failures', { type: [FailureRef], description: 'Sessions that were left as they were.' }),
  }),
});

const DamageKind = enumOf('StoreDamageKind', ['file', 'session', 'block']);
const DamageRef = builder.objectRef<Damage>('StoreDamage').implement({
  fields: (t) => ({
    kind: t.expose('kind', { type: DamageKind }),
    sessionId: t.exposeString('sessionId', { nullable: true }),
    message: t.exposeString('message'),
  }),
});

builder.queryFields((t) => ({
  wouldForget: t.field({
    type: ForgottenRef,
    description: 'What `forget` would remove now.',
    args: { scope: t.arg({ type: ForgetScope, required: true }) },
    resolve: (_, { scope }, { store, viewer }) => sessionsIn(store, viewer.owner, selectionOf(scope)),
  }),
  storeDamage: t.field({
    type: [DamageRef],
    description:
      'Opens every one of your sessions and blocks, and lists the first 100 that are damaged. Do not poll it.',
    resolve: (_, __, { services, viewer }) => services.care.findDamage(viewer.owner),
  }),
  isWipeDue: t.boolean({
    description: 'The files may still hold traces of what was forgotten or redacted.',
    resolve: (_, __, { store }) => isWipeDue(store),
  }),
}));

builder.mutationFields((t) => ({
  forget: t.field({
    type: ForgottenRef,
    description: 'Deletes sessions for good. A later import does not bring them back.',
    args: { scope: t.arg({ type: ForgetScope, required: true }) },
    resolve: (_, { scope }, { services, viewer }) => services.care.forget(viewer.owner, selectionOf(scope)),
  }),
  rebuild: t.field({
    type: RebuiltRef,
    description:
      "Redacts the archive by today's rules, and derives all else from it again. An admin's covers every user.",
    resolve: (_, __, { services, viewer }) => services.care.rebuild(viewer.admin ? undefined : viewer.owner),
  }),
  finishWipe: t.boolean({
    description: 'Does now the wipe that is due, if one is.',
    resolve: (_, __, { services }) => services.care.finishWipe().then(() => true),
  }),
}));
