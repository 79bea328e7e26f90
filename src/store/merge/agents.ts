import { agentPlace } from '../session-details.ts';
import type { AgentRow } from '../tables.ts';
import { type Batch, columnText, distinct, Keyed, optionalText } from './batch.ts';
import { joinState, least } from './joins.ts';

export async function mergeAgents(batch: Batch): Promise<void> {
  const stated = [...batch.stated('agent'), ...batch.stated('state')].flatMap(({ session, item, fact }) =>
    fact.agentId === undefined ? [] : [{ session: session.row.sid, id: columnText(fact.agentId), at: item.at, fact }],
  );
  const agents = new Keyed<string, AgentRow>();
  const keys = distinct(stated.map(({ session, id }) => [session, id]));
  for (const row of await batch.tx.find('agents', ['session', 'id'], keys)) agents.set(row.session, row.id, row);

  for (const { session, id, at, fact } of stated) {
    const agent =
      agents.get(session, id) ??
      agents.set(session, id, {
        owner: batch.owner,
        session,
        id,
        type: null,
        parent_id: null,
        call_id: null,
        first_at: Math.floor(at),
        last_at: 0,
        state: 'idle',
        state_reason: null,
        state_at: 0,
        sealed: null,
      });
    agent.first_at = Math.min(agent.first_at, Math.floor(at));
    agent.last_at = Math.max(agent.last_at, Math.floor(at));
    if (fact.kind === 'state') {
      joinState(agent, at, fact);
      continue;
    }
    agent.type = least(agent.type, optionalText(fact.type));
    agent.parent_id = least(agent.parent_id, optionalText(fact.parentAgentId));
    agent.call_id = least(agent.call_id, optionalText(fact.callId));
    if (fact.description) agent.sealed ??= batch.sealer.sealJson(agentPlace(session, id), fact.description);
  }
  await batch.tx.put('agents', agents.values(), ['session', 'id']);
}
