import { sql } from 'kysely';
import { readLabels } from '../store/labels.ts';
import { inSight, type Scope } from './access.ts';
import type { Page } from './page.ts';
import { openSession, type Session } from './sessions.ts';
import { type NamedCount, ranked, talliesOf } from './tallies.ts';

export interface Project {
  path: string;
  key: number;
}

/** Each project that has a session, or those of them that have these keys. */
async function summaries({ store, viewer }: Scope, keys?: number[]) {
  const lastAt = sql<number>`(select max(last_at) from sessions where sessions.owner = tallies.owner and project_key = slot)`;
  const rows = await store.db
    .selectFrom('tallies')
    .select(['owner', 'slot', 'count', lastAt.as('lastAt')])
    .where(inSight(viewer))
    .where((tally) => tally.and({ kind: 'sessions', name: '', detail: '' }))
    .where('count', '>', 0)
    .$if(keys !== undefined, (query) => query.where('slot', 'in', keys ?? []))
    .execute();
  return [...Map.groupBy(rows, ({ slot }) => slot)].map(([key, ofOwners]) => ({
    key,
    owner: Math.min(...ofOwners.map(({ owner }) => owner)),
    sessions: ofOwners.reduce((sum, { count }) => sum + count, 0),
    lastAt: Math.max(...ofOwners.map((row) => row.lastAt)),
  }));
}

/** The most recently active first. */
export async function listProjects(scope: Scope): Promise<Project[]> {
  const rows = (await summaries(scope)).sort((a, b) => b.lastAt - a.lastAt);
  const paths = await readLabels(scope.store, rows);
  return rows.map(({ key }, index) => ({ key, path: paths[index] ?? '' }));
}

export const projectAt = ({ store }: Scope, path: string): Project => ({ path, key: store.sealer.fingerprint(path) });

/** Undefined for a project that has no session. */
export async function activityOfProjects(scope: Scope, projects: readonly Project[]) {
  const rows = await summaries(scope, [...new Set(projects.map(({ key }) => key))]);
  const byKey = new Map(rows.map((row) => [row.key, row]));
  return projects.map(({ key }) => byKey.get(key));
}

/** A page of each project's sessions, the most recently active first. */
export async function sessionsOfProjects(scope: Scope, projects: readonly Project[], page: Page): Promise<Session[][]> {
  const { store, viewer } = scope;
  const query = store.db
    .selectFrom('sessions')
    .selectAll()
    .where(inSight(viewer))
    .orderBy('last_at', 'desc')
    .orderBy('sid', 'desc');
  const pages = [...new Set(projects.map(({ key }) => key))].map(
    (key) => sql`select * from ${query.where('project_key', '=', key).limit(page.limit).offset(page.offset)} as page`,
  );
  const { rows } = await sql<Session['row']>`${sql.join(pages, sql` union all `)}`.execute(store.db);
  const byProject = Map.groupBy(rows, (row) => row.project_key);
  return projects.map(({ key }) => (byProject.get(key) ?? []).map((row) => openSession(scope, row)));
}

export async function toolUsageOfProjects(scope: Scope, projects: readonly Project[]): Promise<NamedCount[][]> {
  const byProject = Map.groupBy(await talliesOf(scope, 'calls'), ({ slot }) => slot);
  return projects.map(({ key }) => ranked(byProject.get(key) ?? []));
}
