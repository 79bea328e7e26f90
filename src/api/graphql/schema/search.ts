import { sessionClientNamed } from '../../../model/client.ts';
import type { Role } from '../../../model/part.ts';
import { Problem } from '../../../model/problem.ts';
import { mayReadContent } from '../../../query/access.ts';
import { type Maybe, pageOf } from '../../../query/page.ts';
import { hooksOfHits, sequencesOfHits } from '../../../query/search/hit-links.ts';
import type { SearchHit } from '../../../query/search/hits.ts';
import { SEARCH_MODES, type SearchMode } from '../../../query/search/matcher.ts';
import { type SearchPage, search } from '../../../query/search/search.ts';
import { markedSnippet } from '../../../query/search/snippet.ts';
import { findSession } from '../../../query/sessions.ts';
import { builder, enumOf } from '../builder.ts';
import type { Context } from '../context.ts';
import { HookRef, SessionRef } from '../refs.ts';

const DEFAULT_LIMIT = 20;
const MATCH_FIELDS: Record<Role, string> = {
  user: 'prompt',
  assistant: 'lastAssistantMessage',
  tool_call: 'toolInput',
  tool_result: 'toolResponse',
};

const Mode = enumOf('SearchMode', SEARCH_MODES, '`WORDS` uses the index. The others read the archive, newest first.');
const SearchRole = enumOf('SearchRole', Object.keys(MATCH_FIELDS) as Role[]);

const Filter = builder.inputType('SearchFilter', {
  fields: (t) => ({
    sessionId: t.string({ description: 'An id, or a unique start or end of one.' }),
    project: t.string(),
    cwd: t.string({ description: "The folder that the event came from, or its session's project." }),
    client: t.string(),
    tool: t.string(),
    role: t.field({ type: SearchRole }),
    since: t.field({ type: 'Time' }),
    until: t.field({ type: 'Time', description: 'Not included.' }),
  }),
});

const SearchResult = builder.objectRef<SearchHit>('SearchResult').implement({
  description: 'A prompt, a reply, or the input or output of a call, that matches.',
  fields: (t) => ({
    session: t.expose('session', { type: SessionRef }),
    sessionId: t.string({ resolve: ({ session }) => session.row.id }),
    hook: t.field({
      type: HookRef,
      nullable: true,
      description: 'Null when only a transcript has the text.',
      resolve: (hit, _, context) => context.load(hooksOfHits, hit),
    }),
    at: t.expose('at', { type: 'Time' }),
    role: t.expose('role', { type: SearchRole }),
    matchField: t.string({
      description: `The field of Hook that holds such text: ${Object.values(MATCH_FIELDS).join(', ')}.`,
      resolve: ({ role }) => MATCH_FIELDS[role],
    }),
    snippet: t.string({
      description: 'One line, with the hit between >>> and <<<.',
      resolve: (hit) => markedSnippet(hit.snippet),
    }),
    before: t.string({ description: 'The snippet up to the hit.', resolve: ({ snippet }) => snippet.before }),
    hit: t.string({ resolve: ({ snippet }) => snippet.hit }),
    after: t.string({ description: 'The snippet after the hit.', resolve: ({ snippet }) => snippet.after }),
    toolName: t.string({ nullable: true, resolve: ({ call }) => call?.name }),
    callId: t.string({ nullable: true, resolve: ({ call }) => call?.id }),
    agentId: t.string({ nullable: true, resolve: ({ call, message }) => (call ?? message)?.agent }),
    sequence: t.int({
      nullable: true,
      description: "Its line in the session's Chat.",
      resolve: (hit, _, context) => context.load(sequencesOfHits, hit),
    }),
  }),
});

type Page = SearchPage & { backlog: number };

const SearchPageInfo = builder.objectRef<Page>('SearchPageInfo').implement({
  fields: (t) => ({
    hasNextPage: t.boolean({ resolve: ({ next }) => next !== undefined }),
    endCursor: t.exposeString('next', { nullable: true }),
  }),
});

const SearchConnection = builder.objectRef<Page>('SearchConnection').implement({
  fields: (t) => ({
    nodes: t.expose('hits', { type: [SearchResult] }),
    pageInfo: t.field({ type: SearchPageInfo, resolve: (page) => page }),
    stoppedAt: t.expose('stoppedAt', {
      type: 'Time',
      nullable: true,
      description: 'Set when time ran out before the page was full. The next page reads what is older than this.',
    }),
    backlog: t.exposeInt('backlog', { description: 'Events that are stored and were not searchable yet.' }),
    warnings: t.exposeStringList('warnings', { description: 'Parts of the archive that could not be read.' }),
  }),
});

interface Arguments {
  query: string;
  mode?: Maybe<SearchMode>;
  filter?: Maybe<typeof Filter.$inferInput>;
  limit?: Maybe<number>;
  after?: Maybe<string>;
}

async function searchPage(context: Context, { query, mode, filter, limit, after }: Arguments): Promise<Page> {
  const { housekeeper } = context.services;
  const { sessionId, client, ...rest } = filter ?? {};
  const row = sessionId == null ? undefined : (await findSession(context, sessionId))?.row;
  const session = row && mayReadContent(context.viewer, { owner: row.owner, session: row.sid }) ? row : undefined;
  const request = {
    owner: session?.owner ?? context.viewer.owner,
    query,
    mode: mode ?? 'words',
    limit: pageOf({ limit }, DEFAULT_LIMIT).limit,
    after,
    filter: {
      ...rest,
      client: client == null ? null : sessionClientNamed(client),
      // No session has the sid 0, so an unknown one has no hits.
      session: sessionId == null ? null : (session?.sid ?? 0),
    },
  };
  return housekeeper.withIndex(request.owner, async (index, backlog) => ({
    ...(await search(context, index, request)),
    backlog,
  }));
}

builder.queryFields((t) => {
  const common = () => ({
    query: t.arg.string({
      required: true,
      description: 'Words, and phrases in double quotes. Punctuation is literal.',
    }),
    mode: t.arg({ type: Mode }),
    filter: t.arg({ type: Filter }),
  });
  return {
    search: t.field({
      type: [SearchResult],
      description: 'Finds text in prompts, replies, tool inputs and tool outputs. Newest first.',
      args: {
        ...common(),
        sessionId: t.arg.string(),
        cwd: t.arg.string(),
        limit: t.arg.int({ defaultValue: DEFAULT_LIMIT }),
      },
      async resolve(_, { sessionId, cwd, filter, ...rest }, context) {
        const merged = { ...filter, sessionId: sessionId ?? filter?.sessionId, cwd: cwd ?? filter?.cwd };
        const { hits, stoppedAt } = await searchPage(context, { ...rest, filter: merged });
        if (hits.length > 0 || stoppedAt === undefined) return hits;
        const time = new Date(stoppedAt).toISOString();
        throw new Problem(
          'too_large',
          `Time ran out with no hit back to ${time}. Add a filter, or go on with searchPaged.`,
        );
      },
    }),
    searchPaged: t.field({
      type: SearchConnection,
      description: 'The same search in pages. Pass `pageInfo.endCursor` as `after` for the next.',
      args: { ...common(), first: t.arg.int({ defaultValue: DEFAULT_LIMIT }), after: t.arg.string() },
      resolve: (_, { first, ...rest }, context) => searchPage(context, { ...rest, limit: first }),
    }),
  };
});

builder.mutationField('compact', (t) =>
  t.boolean({
    description: 'Does now what is otherwise done at rest: indexes, repacks, and gives free room back.',
    resolve: (_root, _args, { services }) => services.housekeeper.compact().then(() => true),
  }),
);
