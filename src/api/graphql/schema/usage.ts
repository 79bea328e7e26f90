import type { Config } from '../../../home/config.ts';
import { sessionClientNamed } from '../../../model/client.ts';
import { MAX_PAGE_SIZE } from '../../../model/limits.ts';
import { timeZoneNamed } from '../../../model/time-zone.ts';
import type { Scope } from '../../../query/access.ts';
import { pageOf } from '../../../query/page.ts';
import { priceListFor } from '../../../query/prices.ts';
import { lotsOfAgents, lotsOfRuns, lotsOfSessions, responsesOf } from '../../../query/session-usage.ts';
import { requireSession } from '../../../query/sessions.ts';
import { type Lot, lotOf, type Spend, spendOf } from '../../../query/spend.ts';
import { allTimeTokens, totalSpend, USAGE_DIMENSIONS, type UsageLine, usageReport } from '../../../query/usage.ts';
import type { ResponseRow, TokenColumns } from '../../../store/tables.ts';
import { builder, enumOf } from '../builder.ts';
import type { Context } from '../context.ts';
import { ProjectRef, RunRef, SessionRef, StatsRef, SubagentRef } from '../refs.ts';

const COST = 'A list-price estimate in US dollars, of the models that have a price. Null when none has.';
const pricesIn = ({ services }: Context) => priceListFor(services.config());

const TOKEN_FIELDS: Record<string, (tokens: TokenColumns) => number> = {
  inputTokens: (tokens) => tokens.input,
  outputTokens: (tokens) => tokens.output,
  cacheReadTokens: (tokens) => tokens.cache_read,
  cacheCreationTokens: (tokens) => tokens.cache_write_5m + tokens.cache_write_1h,
  cacheCreation5mTokens: (tokens) => tokens.cache_write_5m,
  cacheCreation1hTokens: (tokens) => tokens.cache_write_1h,
};

function withTokenFields<Source>(name: string, description: string, tokensOf: (source: Source) => TokenColumns) {
  const ref = builder.objectRef<Source>(name);
  builder.objectType(ref, {
    description,
    fields: (t) =>
      Object.fromEntries(
        Object.entries(TOKEN_FIELDS).map(([field, read]) => [
          field,
          t.field({ type: 'Long', resolve: (source) => read(tokensOf(source as Source)) }),
        ]),
      ),
  });
  return ref;
}

export const TokenUsageRef = withTokenFields<TokenColumns>(
  'TokenUsage',
  '`inputTokens` excludes cached tokens.',
  (tokens) => tokens,
);
const UsageRef = withTokenFields<Spend & Partial<UsageLine>>(
  'Usage',
  'Tokens and their cost.',
  (spend) => spend.tokens,
);
builder.objectFields(UsageRef, (t) => ({
  key: t.string({ nullable: true, description: 'In a report, the value of `by`.', resolve: ({ keys }) => keys?.[0] }),
  splitKey: t.string({
    nullable: true,
    description: 'In a report, the value of `splitBy`.',
    resolve: ({ keys }) => keys?.[1],
  }),
  responses: t.expose('responses', { type: 'Long' }),
  costUsd: t.exposeFloat('costUsd', { nullable: true, description: COST }),
  models: t.exposeStringList('models'),
  unpricedModels: t.exposeStringList('unpricedModels'),
  isPartial: t.boolean({
    description: 'Some tokens have no price.',
    resolve: (spend) => spend.unpricedModels.length > 0,
  }),
}));

const UsageReport = builder.objectRef<{ rows: UsageLine[]; totals: Spend; timeZone: string }>('UsageReport').implement({
  fields: (t) => ({
    rows: t.expose('rows', { type: [UsageRef] }),
    totals: t.expose('totals', { type: UsageRef }),
    timezone: t.exposeString('timeZone'),
  }),
});

const ModelResponse = builder.objectRef<ResponseRow>('ModelResponse');
ModelResponse.implement({
  fields: (t) => ({
    model: t.exposeString('model'),
    at: t.expose('at', { type: 'Time' }),
    agentId: t.exposeString('agent', { nullable: true }),
    isRemainder: t.boolean({
      description: "Not one response, but what the client's own total holds beyond all its lines.",
      resolve: (response) => response.remainder === 1,
    }),
  }),
});

/** Gives a type `tokenUsage`, `costUsd` and `usage`. All three are null where nothing has reported any usage. */
function addUsage<Source>(
  ref: ReturnType<typeof builder.objectRef<Source>>,
  lotsIn: (source: Source, context: Context) => Promise<Lot[]>,
) {
  async function spend(source: unknown, context: Context): Promise<Spend | undefined> {
    const lots = await lotsIn(source as Source, context);
    return lots.length > 0 ? spendOf(lots, await pricesIn(context)) : undefined;
  }
  builder.objectFields(ref, (t) => ({
    usage: t.field({ type: UsageRef, nullable: true, resolve: (source, _, context) => spend(source, context) }),
    tokenUsage: t.field({
      type: TokenUsageRef,
      nullable: true,
      resolve: async (source, _, context) => (await spend(source, context))?.tokens,
    }),
    costUsd: t.float({
      nullable: true,
      description: COST,
      resolve: async (source, _, context) => (await spend(source, context))?.costUsd,
    }),
  }));
}

addUsage(SessionRef, (session, context) => context.load(lotsOfSessions, session));
addUsage(ModelResponse, async (response) => [lotOf(response)]);
addUsage(SubagentRef, (agent, context) => context.load(lotsOfAgents, agent));
addUsage(RunRef, (run, context) => context.load(lotsOfRuns, run));

builder.objectField(SessionRef, 'responses', (t) =>
  t.field({
    type: [ModelResponse],
    description: 'Oldest first. Those that a fork repeats are listed for the session that they count for.',
    args: { limit: t.arg.int({ defaultValue: MAX_PAGE_SIZE }), offset: t.arg.int() },
    resolve: ({ row }, page, context) => context.load(responsesOf, row.sid, pageOf(page)),
  }),
);

async function spendOfProjects(scope: Scope, paths: readonly string[], config: () => Config) {
  const { rows } = await usageReport(scope, await priceListFor(config()), ['project'], {}, 'UTC');
  const byPath = new Map(rows.map((row) => [row.keys[0], row]));
  return paths.map((path) => byPath.get(path));
}

builder.objectField(ProjectRef, 'usage', (t) =>
  t.field({
    type: UsageRef,
    nullable: true,
    resolve: ({ path }, _, context) => context.load(spendOfProjects, path, context.services.config),
  }),
);

builder.objectFields(StatsRef, (t) => ({
  totalTokenUsage: t.field({ type: TokenUsageRef, resolve: (_, __, context) => allTimeTokens(context) }),
  usage: t.field({
    type: UsageRef,
    resolve: async (_, __, context) => totalSpend(context, await pricesIn(context), {}),
  }),
}));

const UsageDimension = enumOf('UsageDimension', USAGE_DIMENSIONS, 'A week is named by its Monday.');

builder.queryField('usage', (t) =>
  t.field({
    type: UsageReport,
    description:
      'Rows by time are oldest first, others the most costly first. Times count in whole quarters of an hour.',
    args: {
      by: t.arg({ type: UsageDimension, defaultValue: 'day' }),
      splitBy: t.arg({ type: UsageDimension }),
      since: t.arg({ type: 'Time' }),
      until: t.arg({ type: 'Time', description: 'Not included.' }),
      timezone: t.arg.string({ description: "By default the server's." }),
      project: t.arg.string(),
      client: t.arg.string(),
      model: t.arg.string(),
      sessionId: t.arg.string(),
    },
    async resolve(_, { by, splitBy, timezone, client, sessionId, ...filter }, context) {
      const timeZone = timeZoneNamed(timezone);
      const only = {
        client: client == null ? null : sessionClientNamed(client),
        session: sessionId == null ? null : (await requireSession(context, sessionId)).row.sid,
      };
      const dimensions = splitBy ? [by ?? 'day', splitBy] : [by ?? 'day'];
      return {
        ...(await usageReport(context, await pricesIn(context), dimensions, { ...filter, ...only }, timeZone)),
        timeZone,
      };
    },
  }),
);
