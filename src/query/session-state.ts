import type { ThreadState } from '../model/fact.ts';
import type { OpenSession } from '../store/merge/batch.ts';
import { lastHeardOf } from '../store/merge/joins.ts';
import type { AgentRow } from '../store/tables.ts';

const MINUTE_MS = 60_000;
/** With no process to watch, silence is the only sign that a client has gone. */
const SILENT_AFTER_MS = { unwatched: 10 * MINUTE_MS, watched: 60 * MINUTE_MS };
export const FORGOTTEN_AFTER_MS = 12 * 60 * MINUTE_MS;

export interface Activity {
  state: ThreadState;
  reason: string | null;
  since: number;
}

export const isBusy = ({ state }: { state: ThreadState }): boolean => state === 'working' || state === 'needs_you';

/** A subagent gets no last event when its session is interrupted or ends, or when a turn ends with nothing left running. */
export function isAgentActive({ row, details }: OpenSession, agent: AgentRow): boolean {
  const [stoppedAt = 0, backgroundTasks] = details.backgroundTasks ?? [];
  const overAt = Math.max(row.halted_at, backgroundTasks === 0 ? stoppedAt : 0);
  return isBusy(agent) && agent.state_at > overAt;
}

/** What the session is doing now, its subagents included. */
export function activityOf(session: OpenSession, agents: AgentRow[], now = Date.now()): Activity {
  const { row } = session;
  const isWatched = row.pid !== null;
  const silence = now - lastHeardOf(row);
  if (row.state !== 'ended' && !isWatched && silence > FORGOTTEN_AFTER_MS) {
    return { state: 'ended', reason: 'silent', since: row.last_at };
  }
  const threads = row.state === 'ended' ? [] : [row, ...agents.filter((agent) => isAgentActive(session, agent))];
  const thread =
    threads.find(({ state }) => state === 'needs_you') ?? threads.find(({ state }) => state === 'working') ?? row;
  const patience = isWatched || thread.state === 'needs_you' ? SILENT_AFTER_MS.watched : SILENT_AFTER_MS.unwatched;
  const canGoStale = thread.state === 'working' || (thread.state === 'needs_you' && !isWatched);
  if (canGoStale && silence > patience) return { state: 'idle', reason: 'silent', since: row.last_at };
  return { state: thread.state, reason: thread.state_reason, since: thread.state_at || row.last_at };
}
