import type { SessionClient } from '../../model/client.ts';
import type { Sign } from '../counts.ts';
import { projectIn, sealDetails } from '../session-details.ts';
import type { SessionRow } from '../tables.ts';
import { type Batch, type OpenSession, optionalText } from './batch.ts';
import { earliest, isOvertaken, joinState, latest, least } from './joins.ts';

/** A session's row before any item. */
export const blankSession = (owner: number, id: string, client: SessionClient): Omit<SessionRow, 'sid' | 'sealed'> => ({
  owner,
  id,
  client,
  parent_id: null,
  project_key: 0,
  first_at: Number.MAX_SAFE_INTEGER,
  last_at: 0,
  state: 'idle',
  state_reason: null,
  state_at: 0,
  halted_at: 0,
  pid: null,
  next_seq: 0,
  message_count: 0,
  hook_count: 0,
  call_count: 0,
  error_count: 0,
  unhooked_count: 0,
  contested: 0,
  loose_bytes: 0,
  revision: 0,
});

export async function createSession(batch: Batch, id: string, client: SessionClient): Promise<OpenSession> {
  const blank = blankSession(batch.owner, id, client);
  const values = { ...blank, sealed: sealDetails(batch.sealer, blank, { cwdKeys: [] }) };
  return batch.open(await batch.tx.db.insertInto('sessions').values(values).returningAll().executeTakeFirstOrThrow());
}

/** Counts are kept by project, so they move when an earlier item shows the project to be another. */
async function settleProject(batch: Batch, { row, details }: OpenSession): Promise<void> {
  const { tx, counts } = batch;
  const project = projectIn(details);
  if (project === undefined || batch.keyOf(project) === row.project_key) return;
  // A session that was never saved has no rows.
  const own = row.revision > 0 ? [[row.sid]] : [];
  const calls = await tx.find('calls', ['session'], own);
  const responses = await tx.find('responses', ['session'], own);
  function count(sign: Sign): void {
    counts.session(row, sign);
    for (const call of calls) counts.call(call, row, sign);
    for (const response of responses) counts.response(response, row, sign);
  }
  count(-1);
  row.project_key = batch.label(project);
  count(1);
}

export async function mergeSessions(batch: Batch): Promise<void> {
  for (const { session, record } of batch.placed) {
    const { row, details } = session;
    const { at, meta } = record.item;
    row.first_at = Math.min(row.first_at, Math.floor(at));
    row.last_at = Math.max(row.last_at, Math.floor(at));
    if (!meta) continue;
    details.project = earliest(details.project, at, meta.project);
    details.version = latest(details.version, at, meta.version);
    details.machine = latest(details.machine, at, meta.machine);
    details.interactive = latest(details.interactive, at, meta.interactive);
    if (meta.pid && meta.processStart)
      details.process = latest(details.process, at, { pid: meta.pid, start: meta.processStart });
  }
  for (const { session, item, fact } of batch.stated('session')) {
    const { row, details } = session;
    details.cwd = earliest(details.cwd, item.at, fact.cwd);
    for (const field of ['gitBranch', 'model', 'title', 'version'] as const) {
      details[field] = latest(details[field], item.at, fact[field]);
    }
    details.backgroundTasks = latest(details.backgroundTasks, item.at, fact.backgroundTasks);
    if (fact.parentId !== row.id) row.parent_id = least(row.parent_id, optionalText(fact.parentId));
  }
  for (const { session, item, fact } of batch.stated('state')) {
    if (fact.agentId !== undefined) continue;
    joinState(session.row, item.at, fact);
    if (isOvertaken(session.row.halted_at, item.at)) session.row.halted_at = item.at - 1;
    if (fact.state === 'ended' || fact.reason === 'interrupted') {
      session.row.halted_at = Math.max(session.row.halted_at, item.at);
    }
  }
  for (const session of batch.sessions.values()) await settleProject(batch, session);
}

export async function saveSessions(batch: Batch): Promise<void> {
  const rows = [...batch.sessions.values()].map(({ row, details }) => {
    row.pid = row.state === 'ended' ? null : (details.process?.[1].pid ?? null);
    row.revision = batch.revision;
    row.sealed = sealDetails(batch.sealer, row, details);
    return row;
  });
  await batch.tx.put('sessions', rows, ['sid']);
}
