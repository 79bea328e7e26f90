import { CALL_OUTCOMES } from '../../../model/fact.ts';
import { printed } from '../../../model/json.ts';
import { MAX_PAGE_SIZE } from '../../../model/limits.ts';
import { agentsOf } from '../../../query/agents.ts';
import { summaryOfCall } from '../../../query/call-summary.ts';
import { callsByKey, callsOfSessions, inputsOf, outputsOf, slowestCalls, toolUsageOf } from '../../../query/calls.ts';
import { outputFiles } from '../../../query/hook-content.ts';
import { pageOf } from '../../../query/page.ts';
import { runsOf } from '../../../query/runs.ts';
import { isAgentActive, isBusy } from '../../../query/session-state.ts';
import { skillsOfSessions } from '../../../query/skills.ts';
import { ranked, talliesOf } from '../../../query/tallies.ts';
import type { CallRow } from '../../../store/tables.ts';
import { builder, enumOf } from '../builder.ts';
import type { Context } from '../context.ts';
import { noticeOfDamage } from '../notice-of-damage.ts';
import { HookRef, NamedCountRef, RunRef, SessionRef, ToolCallRef } from '../refs.ts';
import { sessionOf } from '../session-of.ts';
import { ParsedInput } from './parsed-input.ts';
import { activityIn } from './session.ts';

const CallOutcome = enumOf(
  'CallOutcome',
  [...CALL_OUTCOMES, 'unknown'],
  'FINISHED: it ended, and no source says how. REFUSED: it was answered without having run. ' +
    'DENIED: a hook, a rule or a person said no. UNKNOWN: nothing reported its end, and it runs no more.',
);

/** A refused or interrupted call may get no event for its end, so one without an end is judged by its surroundings. */
async function outcomeOf(call: CallRow, context: Context) {
  if (call.outcome !== 'running') return call.outcome;
  const session = await sessionOf(context, call);
  const run = (await context.load(runsOf, session)).of(call);
  const agent = call.agent ? (await context.load(agentsOf, session)).find(({ id }) => id === call.agent) : undefined;
  const isOpen = agent ? isAgentActive(session, agent) : !run || (run.isLast && run.outcome === 'running');
  if (isOpen && call.at >= Math.floor(session.row.halted_at) && isBusy(await activityIn(context, session)))
    return 'running';
  return run?.outcome === 'interrupted' ? 'interrupted' : 'unknown';
}

async function textOf(query: typeof inputsOf, call: CallRow, context: Context, maxCharacters?: number | null) {
  const content = await context.load(query, call);
  return content === undefined
    ? null
    : printed(content)
        .slice(0, maxCharacters ?? undefined)
        .toWellFormed();
}

ToolCallRef.implement({
  description: 'One call, from its hooks and its transcript lines together.',
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.string({ resolve: (call) => call.name ?? 'unknown' }),
    toolName: t.string({ description: 'The same as `name`.', resolve: (call) => call.name ?? 'unknown' }),
    session: t.field({ type: SessionRef, resolve: (call, _, context) => sessionOf(context, call) }),
    sessionId: t.string({ resolve: async (call, _, context) => (await sessionOf(context, call)).row.id }),
    agentId: t.exposeString('agent', { nullable: true }),
    run: t.field({
      type: RunRef,
      nullable: true,
      resolve: async (call, _, context) => (await context.load(runsOf, await sessionOf(context, call))).of(call),
    }),
    outcome: t.field({ type: CallOutcome, resolve: (call, _, context) => outcomeOf(call, context) }),
    exitCode: t.expose('exit_code', { type: 'Long', nullable: true }),
    startedAt: t.expose('at', { type: 'Time' }),
    endedAt: t.field({ type: 'Time', nullable: true, resolve: (call) => call.hook_end ?? call.entry_end }),
    durationMs: t.exposeFloat('duration_ms', {
      nullable: true,
      description: "The client's own measure; else the time between its hooks, or its transcript lines.",
    }),
    seenByHook: t.boolean({ resolve: (call) => call.hooked === 1 }),
    summary: t.string({
      description: 'One line: its command, its files, or the most telling part of its input.',
      async resolve(call, _, context) {
        const { client } = (await sessionOf(context, call)).row;
        return context
          .load(inputsOf, call)
          .then((input) => summaryOfCall(client, call.name ?? '', input), noticeOfDamage);
      },
    }),
    input: t.string({
      nullable: true,
      description: 'JSON.',
      resolve: (call, _, context) => textOf(inputsOf, call, context),
    }),
    parsedInput: t.field({
      type: ParsedInput,
      nullable: true,
      async resolve(call, _, context) {
        const input = await context.load(inputsOf, call);
        return input === undefined ? null : { tool: call.name, input };
      },
    }),
    output: t.string({
      nullable: true,
      description: 'Its result or its error, as text.',
      args: { maxCharacters: t.arg.int() },
      resolve: (call, { maxCharacters }, context) => textOf(outputsOf, call, context, maxCharacters),
    }),
    outputFull: t.string({
      nullable: true,
      description: 'The archived file that the client wrote for a large output; else `output`.',
      async resolve(call, _, context) {
        const file =
          call.output_file &&
          (await context.load(outputFiles, { owner: call.owner, session: call.session, name: call.output_file }));
        return file ?? textOf(outputsOf, call, context);
      },
    }),
  }),
});

const ToolError = builder.objectRef<CallRow>('ToolError').implement({
  description: 'A failed tool call.',
  fields: (t) => ({
    id: t.exposeID('id'),
    sessionId: t.string({ resolve: async (call, _, context) => (await sessionOf(context, call)).row.id }),
    toolName: t.string({ resolve: (call) => call.name ?? 'unknown' }),
    errorMessage: t.string({ nullable: true, resolve: (call, _, context) => textOf(outputsOf, call, context) }),
    input: t.string({ nullable: true, resolve: (call, _, context) => textOf(inputsOf, call, context) }),
    recordedAt: t.field({ type: 'Time', resolve: (call) => call.hook_end ?? call.entry_end ?? call.at }),
  }),
});

const MAX_OPEN_CALLS = 50;

builder.objectFields(SessionRef, (t) => ({
  toolCalls: t.field({
    type: [ToolCallRef],
    description: 'Oldest first, subagents included. RUNNING and UNKNOWN both select the calls that have no end.',
    args: {
      limit: t.arg.int({ defaultValue: MAX_PAGE_SIZE }),
      offset: t.arg.int(),
      toolName: t.arg.string(),
      outcome: t.arg({ type: CallOutcome }),
      agentId: t.arg.string(),
      newestFirst: t.arg.boolean(),
    },
    resolve: ({ row }, { outcome, ...args }, context) =>
      context.load(callsOfSessions, row.sid, {
        ...args,
        ...pageOf(args),
        outcome: outcome === 'unknown' ? ('running' as const) : outcome,
      }),
  }),
  runningCalls: t.field({
    type: [ToolCallRef],
    description: 'What it is doing now, newest first.',
    async resolve(session, _, context) {
      if (!isBusy(await activityIn(context, session))) return [];
      const recent = await context.load(callsOfSessions, session.row.sid, {
        limit: MAX_OPEN_CALLS,
        offset: 0,
        newestFirst: true,
      });
      const outcomes = await Promise.all(recent.map((call) => outcomeOf(call, context)));
      return recent.filter((_, index) => outcomes[index] === 'running');
    },
  }),
  errors: t.field({
    type: [ToolError],
    args: { limit: t.arg.int({ defaultValue: MAX_PAGE_SIZE }), offset: t.arg.int() },
    resolve: ({ row }, page, context) =>
      row.error_count === 0
        ? []
        : context.load(callsOfSessions, row.sid, { ...pageOf(page), outcome: 'failed' as const }),
  }),
  toolUsage: t.field({ type: [NamedCountRef], resolve: (session, _, context) => context.load(toolUsageOf, session) }),
  skillsUsed: t.field({
    type: [NamedCountRef],
    resolve: (session, _, context) => context.load(skillsOfSessions, session),
  }),
  toolCall: t.field({
    type: ToolCallRef,
    nullable: true,
    args: { id: t.arg.id({ required: true }) },
    resolve: ({ row }, { id }, context) =>
      context.load(callsByKey, { session: row.sid, call_key: context.store.sealer.fingerprint(id) }),
  }),
}));

builder.objectField(HookRef, 'toolCall', (t) =>
  t.field({
    type: ToolCallRef,
    nullable: true,
    resolve: (hook, _, context) => (hook.call_key === null ? null : context.load(callsByKey, hook)),
  }),
);

builder.queryField('slowestToolCalls', (t) =>
  t.field({
    type: [ToolCallRef],
    args: { toolName: t.arg.string(), limit: t.arg.int({ defaultValue: 20 }) },
    async resolve(_, { toolName, limit }, context) {
      const timed = ranked(await talliesOf(context, 'durations')).map(({ name }) => name);
      return slowestCalls(
        context,
        timed.filter((name) => toolName == null || name === toolName),
        pageOf({ limit }).limit,
      );
    },
  }),
);
