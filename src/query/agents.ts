import { agentPlace } from '../store/session-details.ts';
import type { AgentRow } from '../store/tables.ts';
import { unlessDamaged } from '../store/unless-damaged.ts';
import { inSight, mayReadContent, type Scope } from './access.ts';
import { eachOf } from './page.ts';
import type { Session } from './sessions.ts';

/** Each session's subagents, oldest first. */
export async function agentsOf({ store, viewer }: Scope, sessions: readonly Session[]): Promise<AgentRow[][]> {
  const sids = sessions.map(({ row }) => row.sid);
  const query = store.db.selectFrom('agents').selectAll().where(inSight(viewer)).where('session', 'in', sids);
  return eachOf(sids, await query.orderBy('first_at').orderBy('id').execute());
}

export function descriptionOf({ store, viewer }: Scope, agent: AgentRow): string | undefined {
  const { session, id, sealed } = agent;
  if (!sealed || !mayReadContent(viewer, agent)) return;
  return unlessDamaged(() => store.sealer.openJson(agentPlace(session, id), sealed));
}
