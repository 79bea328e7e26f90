import type { ControlResult } from '../../../guard/actions.ts';
import { type Budget, isNear } from '../../../guard/budget.ts';
import {
  type Control,
  controlOver,
  controlsInForce,
  resumeCommand,
  SCOPE_KINDS,
  STOP_CAUSES,
} from '../../../guard/controls.ts';
import { readDecisions } from '../../../guard/decision-log.ts';
import { callerOf } from '../../../guard/halter.ts';
import { type NamedScope, resolveScope } from '../../../guard/resolve-scope.ts';
import { isInSight, requireControl } from '../../../query/access.ts';
import type { Maybe } from '../../../query/page.ts';
import { activityOf } from '../../../query/session-state.ts';
import { requireSession, type Session } from '../../../query/sessions.ts';
import { notesOnAbsentMachines } from '../../../team/server/machines.ts';
import { builder, enumOf } from '../builder.ts';
import type { Context } from '../context.ts';
import { SessionRef } from '../refs.ts';

const ControlRef = builder.objectRef<Control>('Control').implement({
  description: 'A stop or a pause that is in force.',
  fields: (t) => ({
    kind: t.expose('kind', { type: enumOf('ControlKind', ['stop', 'pause']) }),
    scope: t.field({ type: enumOf('ControlScopeKind', SCOPE_KINDS), resolve: ({ scope }) => scope.kind }),
    sessionId: t.string({ nullable: true, resolve: ({ scope }) => ('sessionId' in scope ? scope.sessionId : null) }),
    agentId: t.string({ nullable: true, resolve: ({ scope }) => ('agentId' in scope ? scope.agentId : null) }),
    project: t.string({ nullable: true, resolve: ({ scope }) => ('project' in scope ? scope.project : null) }),
    cause: t.expose('cause', { type: enumOf('StopCause', STOP_CAUSES) }),
    since: t.expose('at', { type: 'Time' }),
    until: t.expose('until', {
      type: 'Time',
      nullable: true,
      description: 'A pause becomes a stop then; a stop ends.',
    }),
    resumeCommand: t.string({ resolve: resumeCommand }),
  }),
});

const STATUSES = { stop: ['stop_requested', 'stopped'], pause: ['pause_requested', 'paused'] } as const;

const SessionControlRef = builder.objectRef<{ control: Control; enforcedAt?: number }>('SessionControl').implement({
  fields: (t) => ({
    status: t.field({
      type: enumOf(
        'ControlStatus',
        [...STATUSES.stop, ...STATUSES.pause],
        'It is only requested until it has met a hook.',
      ),
      resolve: ({ control, enforcedAt }) => STATUSES[control.kind][enforcedAt === undefined ? 0 : 1],
    }),
    enforcedAt: t.expose('enforcedAt', { type: 'Time', nullable: true }),
    control: t.expose('control', { type: ControlRef }),
  }),
});

const BudgetRef = builder.objectRef<Budget>('Budget').implement({
  fields: (t) => ({
    spentUsd: t.exposeFloat('spentUsd', { description: 'Without the unpriced models.' }),
    limitUsd: t.exposeFloat('limitUsd'),
    ceilingUsd: t.exposeFloat('ceilingUsd', { description: 'Where the stop comes. A resume raises it.' }),
    isNear: t.boolean({ description: '80% of the limit is used.', resolve: isNear }),
    unpricedModels: t.exposeStringList('unpricedModels'),
  }),
});

const ControlResultRef = builder.objectRef<ControlResult>('ControlResult').implement({
  fields: (t) => ({
    sessions: t.expose('sessions', {
      type: [SessionRef],
      description: 'The named session, or the live ones in a wider scope.',
    }),
    notes: t.exposeStringList('notes', {
      description: 'For the person: what may still be running, or how much more is allowed.',
    }),
    reachable: t.exposeBoolean('reachable', {
      description: 'False when the session sends no hooks, or a kill was refused.',
    }),
  }),
});

const ControlScope = builder.inputType('ControlScope', {
  description: 'One of these. `sessionId` may also narrow `agentId`.',
  fields: (t) => ({ sessionId: t.string(), agentId: t.string(), project: t.string(), all: t.boolean() }),
});

async function controlOf({ services: { guard, store } }: Context, session: Session) {
  const { owner, id: sessionId } = session.row;
  const control = controlOver(guard.ledger.stateOf(owner), callerOf(session), Date.now());
  if (!control) return null;
  const actions = control.kind === 'stop' ? (['deny', 'interrupt'] as const) : (['pause'] as const);
  const since = await readDecisions(store, owner, {
    sessionId,
    actions: [...actions],
    since: control.at,
    limit: 20,
    oldestFirst: true,
  });
  const enforcedAt = since.find(({ isByControl }) => isByControl)?.at;
  // A stop on a project or on everything says nothing about the sessions of the past.
  const isPast =
    control.scope.kind !== 'session' && enforcedAt === undefined && activityOf(session, []).state === 'ended';
  return isPast ? null : { control, enforcedAt };
}

builder.objectFields(SessionRef, (t) => ({
  control: t.field({
    type: SessionControlRef,
    nullable: true,
    description: 'The stop or pause that it is under.',
    resolve: (session, _, context) => controlOf(context, session),
  }),
  agentControls: t.field({
    type: [ControlRef],
    description: 'Stops and pauses of single subagents.',
    resolve: ({ row }, _, { services }) =>
      controlsInForce(services.guard.ledger.stateOf(row.owner), Date.now()).filter(
        ({ scope }) => scope.kind === 'agent' && scope.sessionId === row.id,
      ),
  }),
  budget: t.field({
    type: BudgetRef,
    nullable: true,
    description: 'Null without `session_usd`.',
    resolve: (session, _, { services, caller }) =>
      services.guard.limiter.sessionBudget({
        project: undefined,
        ...callerOf(session),
        owner: session.row.owner,
        isLocal: caller.isLocal && caller.viewer.owner === session.row.owner,
      }),
  }),
}));

builder.queryFields((t) => ({
  controls: t.field({
    type: [ControlRef],
    args: { ownOnly: t.arg.boolean({ description: "For an admin: leaves out other users'." }) },
    resolve: (_, { ownOnly }, { services: { guard }, viewer }) =>
      guard.ledger
        .owners()
        .filter((owner) => (ownOnly ? owner === viewer.owner : isInSight(viewer, owner)))
        .flatMap((owner) => controlsInForce(guard.ledger.stateOf(owner), Date.now())),
  }),
  dailyBudget: t.field({
    type: BudgetRef,
    nullable: true,
    description: 'Null without `daily_usd`.',
    resolve: (_, __, { services, viewer }) => services.guard.limiter.dailyBudget(viewer.owner),
  }),
}));

async function act(
  context: Context,
  verb: 'stop' | 'pause' | 'resume',
  named: NamedScope,
  more: { kill?: Maybe<boolean>; message?: Maybe<string> } = {},
) {
  const { guard } = context.services;
  const { owner, scope } = await resolveScope(context, named).catch((error) => {
    // A stop outlives a session that was forgotten, and is then named by its whole id.
    const { owner } = context.viewer;
    const isNamed = ({ scope }: Control) =>
      'sessionId' in scope &&
      scope.sessionId === named.sessionId &&
      (scope.kind === 'agent' ? scope.agentId === named.agentId : named.agentId == null);
    const control =
      verb === 'resume' && error.kind === 'not_found' && guard.ledger.stateOf(owner).controls.find(isNamed);
    return control ? { owner, scope: control.scope } : Promise.reject(error);
  });
  requireControl(context.viewer, owner, verb);
  const result = await {
    stop: () => guard.stop(owner, scope, { kill: more.kill ?? false }),
    pause: () => guard.pause(owner, scope),
    resume: () => guard.resume(owner, scope, more.message ?? undefined),
  }[verb]();
  return {
    ...result,
    notes: [...(await notesOnAbsentMachines(context.store, owner, result.sessions)), ...result.notes],
  };
}

async function actOnSession(
  context: Context,
  verb: Parameters<typeof act>[1],
  args: { sessionId: string; message?: Maybe<string> },
) {
  await act(context, verb, { sessionId: args.sessionId }, args);
  return requireSession(context, args.sessionId);
}

builder.mutationFields((t) => {
  const scope = t.arg({ type: ControlScope, required: true });
  const sessionId = t.arg.string({ required: true });
  const message = t.arg.string({ description: 'Told to the model at its next call or prompt.' });
  return {
    stop: t.field({
      type: ControlResultRef,
      description: 'Denies every further call and prompt in the scope.',
      args: { scope, kill: t.arg.boolean({ description: "Also ends the client's process." }) },
      resolve: (_, args, context) => act(context, 'stop', args.scope, args),
    }),
    pause: t.field({
      type: ControlResultRef,
      description: 'Makes the next call wait.',
      args: { scope },
      resolve: (_, args, context) => act(context, 'pause', args.scope),
    }),
    resume: t.field({
      type: ControlResultRef,
      args: { scope, message },
      resolve: (_, args, context) => act(context, 'resume', args.scope, args),
    }),
    stopSession: t.field({
      type: SessionRef,
      args: { sessionId },
      resolve: (_, args, context) => actOnSession(context, 'stop', args),
    }),
    pauseSession: t.field({
      type: SessionRef,
      args: { sessionId },
      resolve: (_, args, context) => actOnSession(context, 'pause', args),
    }),
    resumeSession: t.field({
      type: SessionRef,
      args: { sessionId, message },
      resolve: (_, args, context) => actOnSession(context, 'resume', args),
    }),
  };
});
