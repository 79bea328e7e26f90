import { sql } from 'kysely';
import { readLabels } from '../store/labels.ts';
import type { CallRow } from '../store/tables.ts';
import { inSight, mayReadContent, type Scope } from './access.ts';
import { eachOf, type Page } from './page.ts';
import type { Session } from './sessions.ts';

export interface TouchedFile {
  session: number;
  key: number;
  path: string;
  reads: number;
  writes: number;
  lastAt: number;
}

/** A cross join keeps its order. Left to itself, SQLite would start from all of a session's calls. */
const fileCalls = ({ store }: Scope) =>
  store.db
    .selectFrom('call_files')
    .crossJoin('calls')
    .whereRef('calls.session', '=', 'call_files.session')
    .whereRef('calls.key', '=', 'call_files.call_key')
    .where('calls.counted', '=', 1);

/** The files that each session's calls read or wrote, by path. A call that failed or was refused touched none. */
export async function filesOfSessions(scope: Scope, sessions: readonly Session[]): Promise<TouchedFile[][]> {
  const readable = sessions.filter(({ row }) => mayReadContent(scope.viewer, { owner: row.owner, session: row.sid }));
  const rows = await fileCalls(scope)
    .select([
      'call_files.owner',
      'call_files.session',
      'file_key as key',
      sql<number>`cast(sum(1 - writes) as integer)`.as('reads'),
      sql<number>`cast(sum(writes) as integer)`.as('writes'),
      sql<number>`max(calls.at)`.as('lastAt'),
    ])
    .where('call_files.session', 'in', [0, ...readable.map(({ row }) => row.sid)])
    .where('calls.outcome', 'in', ['succeeded', 'finished'])
    .groupBy(['call_files.owner', 'call_files.session', 'file_key'])
    .execute();
  const paths = await readLabels(scope.store, rows);
  const files = rows
    .map((row, index) => ({ ...row, path: paths[index] ?? '' }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  return eachOf(
    sessions.map(({ row }) => row.sid),
    files,
  );
}

export type FileTouch = CallRow & { writes: number };

/** The calls that named a file, across sessions, newest first. A path is content, so this is the viewer's own alone. */
export function fileHistory(
  scope: Scope,
  path: string,
  page: Page,
  only: { session?: number; writes?: boolean },
): Promise<FileTouch[]> {
  let query = fileCalls(scope)
    .selectAll('calls')
    .select('writes')
    .where(inSight(scope.viewer, 'call_files.owner'))
    .where('call_files.owner', '=', scope.viewer.owner)
    .where('file_key', '=', scope.store.sealer.fingerprint(path));
  if (only.session !== undefined) query = query.where('call_files.session', '=', only.session);
  if (only.writes) query = query.where('writes', '=', 1);
  return query
    .orderBy('quarter', 'desc')
    .orderBy('calls.at', 'desc')
    .orderBy('calls.id')
    .limit(page.limit)
    .offset(page.offset)
    .execute();
}
