import { Problem } from '../../../model/problem.ts';
import { timeZoneNamed } from '../../../model/time-zone.ts';
import type { Scope } from '../../../query/access.ts';
import { type FolderCount, hooksByCwd, hooksByDay } from '../../../query/hook-stats.ts';
import { KNOWN_EVENTS, OTHER_EVENT } from '../../../query/hooks.ts';
import { pageOf } from '../../../query/page.ts';
import { countSessions } from '../../../query/sessions.ts';
import { type NamedCount, ranked, talliesOf } from '../../../query/tallies.ts';
import { percentilesMs, type ToolStats, toolStats } from '../../../query/tool-stats.ts';
import { builder } from '../builder.ts';
import type { Context } from '../context.ts';
import { NamedCountRef, StatsRef } from '../refs.ts';
import { EventType } from './hook.ts';

const DEFAULT_DAYS = 30;
const MAX_DAYS = 36_500;

const EventCount = builder.objectRef<NamedCount>('EventTypeCount').implement({
  fields: (t) => ({ eventType: t.expose('name', { type: EventType }), count: t.exposeInt('count') }),
});
const DayCount = builder.objectRef<{ date: string; count: number }>('DayCount').implement({
  fields: (t) => ({ date: t.exposeString('date'), count: t.exposeInt('count') }),
});
const CwdCount = builder.objectRef<FolderCount>('CwdCount').implement({
  fields: (t) => ({
    cwd: t.exposeString('cwd'),
    hookCount: t.exposeInt('hookCount'),
    sessionCount: t.exposeInt('sessionCount'),
  }),
});
const ToolStatsRef = builder.objectRef<ToolStats>('ToolStats').implement({
  fields(t) {
    const percentile = (share: number) =>
      t.float({ nullable: true, resolve: (tool, _, context) => context.load(percentilesMs, { tool, share }) });
    return {
      toolName: t.exposeString('toolName'),
      totalCalls: t.exposeInt('totalCalls'),
      errorCount: t.exposeInt('errorCount'),
      errorRate: t.float({ description: 'From 0 to 1.', resolve: (tool) => tool.errorCount / tool.totalCalls }),
      p50Ms: percentile(0.5),
      p90Ms: percentile(0.9),
      p95Ms: percentile(0.95),
      p99Ms: percentile(0.99),
      maxMs: percentile(1),
    };
  },
});

/** Several fields need the same counts, so each is read once for a Stats. */
function once<Value>(read: (scope: Scope) => Promise<Value>) {
  const values = new WeakMap<object, Promise<Value>>();
  return (stats: object, context: Context) => values.getOrInsertComputed(stats, () => read(context));
}
const sessionsIn = once((scope) => countSessions(scope));
const toolsIn = once(toolStats);
const eventsIn = once(async (scope) => {
  const tallies = await talliesOf(scope, 'hooks');
  return ranked(tallies.map(({ name, count }) => ({ name: KNOWN_EVENTS.has(name) ? name : OTHER_EVENT, count })));
});
const sum = <Row>(rows: Row[], count: (row: Row) => number) => rows.reduce((total, row) => total + count(row), 0);
const hooksIn = async (stats: object, context: Context) => sum(await eventsIn(stats, context), (event) => event.count);

StatsRef.implement({
  description: 'Totals over the whole history. They are kept as events arrive, so none of them scans it.',
  fields: (t) => ({
    totalSessions: t.int({ resolve: (stats, _, context) => sessionsIn(stats, context) }),
    totalHooks: t.int({ resolve: (stats, _, context) => hooksIn(stats, context) }),
    avgHooksPerSession: t.float({
      resolve: async (stats, _, context) =>
        (await hooksIn(stats, context)) / Math.max(1, await sessionsIn(stats, context)),
    }),
    totalToolCalls: t.int({
      resolve: async (stats, _, context) => sum(await toolsIn(stats, context), (tool) => tool.totalCalls),
    }),
    totalErrors: t.int({
      resolve: async (stats, _, context) => sum(await toolsIn(stats, context), (tool) => tool.errorCount),
    }),
    topTools: t.field({
      type: [NamedCountRef],
      args: { limit: t.arg.int({ defaultValue: 10 }) },
      resolve: async (stats, args, context) =>
        (await toolsIn(stats, context))
          .slice(0, pageOf(args).limit)
          .map((tool) => ({ name: tool.toolName, count: tool.totalCalls })),
    }),
    tools: t.field({
      type: [ToolStatsRef],
      description: 'The most used first, with percentiles of their durations.',
      args: { limit: t.arg.int({ defaultValue: 50 }) },
      resolve: async (stats, args, context) => (await toolsIn(stats, context)).slice(0, pageOf(args).limit),
    }),
    toolErrorRates: t.field({
      type: [ToolStatsRef],
      description: 'The highest rate first.',
      resolve: async (stats, _, context) =>
        (await toolsIn(stats, context)).toSorted((a, b) => b.errorCount / b.totalCalls - a.errorCount / a.totalCalls),
    }),
    hooksByEventType: t.field({ type: [EventCount], resolve: (stats, _, context) => eventsIn(stats, context) }),
    hooksByDay: t.field({
      type: [DayCount],
      description: 'Oldest first. A day without hooks is left out.',
      args: { days: t.arg.int({ defaultValue: DEFAULT_DAYS }), timezone: t.arg.string() },
      resolve(_, { days, timezone }, context) {
        days ??= DEFAULT_DAYS;
        if (days < 1 || days > MAX_DAYS) throw new Problem('invalid', `\`days\` must be from 1 to ${MAX_DAYS}.`);
        return hooksByDay(context, days, timeZoneNamed(timezone));
      },
    }),
    hooksByCwd: t.field({
      type: [CwdCount],
      args: { limit: t.arg.int({ defaultValue: 10 }) },
      resolve: (_, args, context) => hooksByCwd(context, pageOf(args).limit),
    }),
  }),
});

builder.queryField('stats', (t) => t.field({ type: StatsRef, resolve: () => ({}) }));
