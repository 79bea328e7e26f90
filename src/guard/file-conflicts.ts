import { MAX_PAGE_SIZE } from '../model/limits.ts';
import { inSight, mayReadContent, type Scope } from '../query/access.ts';
import { listSessions, type Session } from '../query/sessions.ts';
import { readLabels } from '../store/labels.ts';
import { SHARED_FILE_MS } from './lookout.ts';

export interface FileConflict {
  path: string;
  sessions: Session[];
}

/** The files that two or more of one owner's live sessions have edited lately. */
export async function fileConflicts(scope: Scope): Promise<FileConflict[]> {
  const since = Date.now() - SHARED_FILE_MS;
  const live = await listSessions(scope, { live: true, since }, { limit: MAX_PAGE_SIZE, offset: 0 });
  const sessions = new Map(live.map((session) => [session.row.sid, session]));
  if (sessions.size < 2) return [];
  const edits = await scope.store.db
    .selectFrom('calls')
    .innerJoin('call_files', (join) =>
      join.onRef('call_files.session', '=', 'calls.session').onRef('call_files.call_key', '=', 'calls.key'),
    )
    .select(['calls.owner', 'calls.session', 'file_key as key'])
    .distinct()
    .where(inSight(scope.viewer, 'calls.owner'))
    .where('calls.session', 'in', [...sessions.keys()])
    .where('at', '>=', since)
    .where('writes', '=', 1)
    .where('counted', '=', 1)
    .where('outcome', 'in', ['running', 'finished', 'succeeded'])
    .execute();
  const readable = edits.filter((edit) => mayReadContent(scope.viewer, edit));
  const shared = [...Map.groupBy(readable, ({ owner, key }) => `${owner} ${key}`).values()].filter(
    (group) => group.length > 1,
  );
  const paths = await readLabels(
    scope.store,
    shared.flatMap((group) => group.slice(0, 1)),
  );
  return shared.map((group, index) => ({
    path: paths[index] ?? '',
    sessions: group.flatMap(({ session }) => sessions.get(session) ?? []),
  }));
}
