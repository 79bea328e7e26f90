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

const summaries = ({ store, viewer }: Scope) =>
  store.db
    .selectFrom('sessions')
    .select(({ fn }) => [
      'project_key as key',
      fn.min('owner').as('owner'),
      fn.countAll<number>().as('sessions'),
      fn.max('last_at').as('lastAt'),
    ])
    .where(inSight(viewer))
    .where('project_key', '>', 0)
    .groupBy('project_key');

/** The most recently active first. */
export async function listProjects(scope: Scope): Promise<Project[]> {
  const rows = (await summaries(scope).execute()).sort((a, b) => b.lastAt - a.lastAt);
  const paths = await readLabels(scope.store, rows);
  return rows.map(({ key }, index) => ({ key, path: paths[index] ?? '' }));
}

export const projectAt = ({ store }: Scope, path: string): Project => ({ path, key: store.sealer.fingerprint(path) });

/** Undefined for a project that has no session. */
export async function activityOfProjects(scope: Scope, projects: readonly Project[]) {
  const rows = await summaries(scope)
    .where(
      'project_key',
      'in',
      projects.map(({ key }) => key),
    )
    .execute();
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
