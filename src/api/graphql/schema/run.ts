import { RUN_OUTCOMES } from '../../../model/fact.ts';
import { MAX_PAGE_SIZE } from '../../../model/limits.ts';
import { callCountsOfRuns, callsOfRuns } from '../../../query/calls.ts';
import { contentOfLines, promptsOfRuns } from '../../../query/chat.ts';
import { pageOf } from '../../../query/page.ts';
import { runsOf } from '../../../query/runs.ts';
import { isBusy } from '../../../query/session-state.ts';
import { builder, enumOf } from '../builder.ts';
import { RunRef, SessionRef, ToolCallRef } from '../refs.ts';
import { sessionOf } from '../session-of.ts';
import { activityIn } from './session.ts';

const RunOutcome = enumOf(
  'RunOutcome',
  [...RUN_OUTCOMES, 'unknown'],
  'UNKNOWN: nothing reported its end, and it runs no more.',
);

RunRef.implement({
  description: 'One turn: a prompt, and all that the agent and its subagents did for it.',
  fields: (t) => ({
    id: t.exposeID('id'),
    number: t.exposeInt('number'),
    startedAt: t.expose('started_at', { type: 'Time' }),
    endedAt: t.expose('ended_at', { type: 'Time', nullable: true }),
    durationMs: t.float({
      nullable: true,
      resolve: (run) => (run.ended_at === null ? null : run.ended_at - run.started_at),
    }),
    outcome: t.field({
      type: RunOutcome,
      async resolve(run, _, context) {
        if (run.outcome !== 'running') return run.outcome;
        const activity = await activityIn(context, await sessionOf(context, run));
        if (!run.isLast) return 'unknown';
        return isBusy(activity) ? 'running' : activity.reason === 'api_error' ? 'failed' : 'unknown';
      },
    }),
    prompt: t.string({
      nullable: true,
      description: 'Null for a run that no person started.',
      async resolve(run, _, context) {
        const [line] = await context.load(promptsOfRuns, run);
        return line && context.load(contentOfLines, line);
      },
    }),
    toolCallCount: t.int({ resolve: (run, _, context) => context.load(callCountsOfRuns, run) }),
    toolCalls: t.field({ type: [ToolCallRef], resolve: (run, _, context) => context.load(callsOfRuns, run) }),
  }),
});

builder.objectFields(SessionRef, (t) => ({
  runCount: t.int({ resolve: async (session, _, context) => (await context.load(runsOf, session)).list.length }),
  runs: t.field({
    type: [RunRef],
    description: 'Oldest first.',
    args: { limit: t.arg.int({ defaultValue: MAX_PAGE_SIZE }), offset: t.arg.int() },
    async resolve(session, args, context) {
      const { limit, offset } = pageOf(args);
      return (await context.load(runsOf, session)).list.slice(offset, offset + limit);
    },
  }),
}));
