import {
  countHooks,
  cursorOf,
  HOOK_SORT_COLUMNS,
  type HookFilter,
  type HookSort,
  hooksById,
  listHooks,
  pageHooks,
} from '../../../query/hooks.ts';
import { pageOf } from '../../../query/page.ts';
import type { HookRow } from '../../../store/tables.ts';
import { builder, enumOf } from '../builder.ts';
import { HookRef } from '../refs.ts';
import { EventType } from './hook.ts';

const TimeRange = builder.inputType('TimeRange', {
  description: 'Both ends are included.',
  fields: (t) => ({ from: t.field({ type: 'Time' }), to: t.field({ type: 'Time' }) }),
});

const HookFilterInput = builder.inputType('HookFilter', {
  fields: (t) => ({
    eventType: t.field({ type: EventType }),
    toolName: t.string(),
    sessionId: t.string(),
    cwd: t.string(),
    recordedAt: t.field({ type: TimeRange }),
  }),
});

const HookSortField = builder.enumType('HookSortField', {
  values: Object.keys(HOOK_SORT_COLUMNS) as HookSort['field'][],
});
const SortDirection = enumOf('SortDirection', ['asc', 'desc']);
const HookSortInput = builder.inputType('HookSort', {
  fields: (t) => ({ field: t.field({ type: HookSortField }), direction: t.field({ type: SortDirection }) }),
});

interface HookPage {
  filter: HookFilter;
  hooks: HookRow[];
  hasNextPage: boolean;
  hasPreviousPage: boolean;
}

const PageInfo = builder.objectRef<HookPage>('PageInfo').implement({
  fields: (t) => ({
    hasNextPage: t.exposeBoolean('hasNextPage'),
    hasPreviousPage: t.exposeBoolean('hasPreviousPage'),
    startCursor: t.string({ nullable: true, resolve: ({ hooks }) => hooks.slice(0, 1).map(cursorOf)[0] }),
    endCursor: t.string({ nullable: true, resolve: ({ hooks }) => hooks.slice(-1).map(cursorOf)[0] }),
  }),
});

const HookEdge = builder.objectRef<HookRow>('HookEdge').implement({
  fields: (t) => ({
    cursor: t.string({ description: '`recordedAt|id` in base64.', resolve: cursorOf }),
    node: t.field({ type: HookRef, resolve: (hook) => hook }),
  }),
});

const HookConnection = builder.objectRef<HookPage>('HookConnection').implement({
  fields: (t) => ({
    totalCount: t.int({ resolve: ({ filter }, _, context) => countHooks(context, filter) }),
    pageInfo: t.field({ type: PageInfo, resolve: (page) => page }),
    edges: t.field({ type: [HookEdge], resolve: ({ hooks }) => hooks }),
  }),
});

builder.queryFields((t) => ({
  hook: t.field({
    type: HookRef,
    nullable: true,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, context) => context.load(hooksById, id),
  }),
  hooks: t.field({
    type: [HookRef],
    description: 'Newest first, unless sorted otherwise.',
    args: {
      filter: t.arg({ type: HookFilterInput }),
      sort: t.arg({ type: HookSortInput }),
      limit: t.arg.int({ defaultValue: 50 }),
      offset: t.arg.int(),
    },
    resolve: (_, { filter, sort, ...page }, context) =>
      listHooks(context, filter ?? {}, pageOf(page), {
        field: sort?.field ?? 'recordedAt',
        direction: sort?.direction ?? 'desc',
      }),
  }),
  hooksPaged: t.field({
    type: HookConnection,
    description: 'Newest first. Pass `pageInfo.endCursor` as `after` for the next page.',
    args: {
      sessionId: t.arg.string(),
      eventType: t.arg.string(),
      toolName: t.arg.string(),
      first: t.arg.int({ defaultValue: 50 }),
      after: t.arg.string(),
    },
    async resolve(_, { first, after, ...filter }, context) {
      const page = await pageHooks(context, filter, pageOf({ limit: first }).limit, after);
      return { ...page, filter, hasPreviousPage: Boolean(after) };
    },
  }),
}));
