import { ago, dollars, grouped, STATE_STYLES, shortId, words } from './figures.ts';
import { table } from './table.ts';

export const SESSION_FIELDS = `id client state stateReason control { status } cwd project { name path } gitBranch model title firstSeenAt lastSeenAt
  hookCount toolCallCount errorCount costUsd usage { isPartial }
  tokenUsage { inputTokens outputTokens cacheReadTokens cacheCreationTokens }`;

export interface ListedSession {
  id: string;
  client: string;
  state: string;
  stateReason: string | null;
  control: { status: string } | null;
  project: { name: string; path: string } | null;
  gitBranch: string | null;
  model: string | null;
  title: string | null;
  firstSeenAt: string;
  lastSeenAt: string;
  toolCallCount: number;
  errorCount: number;
  costUsd: number | null;
  usage: { isPartial: boolean } | null;
}

const stateOf = ({ state, control }: ListedSession) => control?.status ?? state;

export const sessionTable = (sessions: ListedSession[], { isNumbered = false } = {}): string =>
  table(sessions, [
    ...(isNumbered ? [{ title: '#', text: (session: ListedSession) => String(sessions.indexOf(session) + 1) }] : []),
    { title: 'SESSION', text: ({ id }) => shortId(id) },
    { title: 'STATE', text: (session) => words(stateOf(session)), style: (session) => STATE_STYLES[stateOf(session)] },
    { title: 'CLIENT', text: ({ client }) => client },
    { title: 'PROJECT', text: ({ project }) => project?.name ?? '', shrinks: true },
    { title: 'ACTIVE', text: ({ lastSeenAt }) => ago(lastSeenAt) },
    { title: 'CALLS', text: ({ toolCallCount }) => grouped(toolCallCount), right: true },
    { title: 'COST', text: ({ costUsd, usage }) => dollars(costUsd, usage?.isPartial), right: true },
    { title: 'TASK', text: ({ title }) => title ?? '', shrinks: true },
  ]);
