/**
 * A stop or pause of a subagent passes to all that it started. No hook names a subagent's parent, only a transcript
 * does, so each descendant gets a control of its own, which a hook can then enforce without the daemon.
 */
import { LRUCache } from 'lru-cache';
import { agentsOf } from '../query/agents.ts';
import type { Stored } from '../record/committer.ts';
import { type Control, controlsInForce, type Scope } from './controls.ts';
import type { GuardParts } from './parts.ts';
import { sessionIn } from './watchlist.ts';

const MAX_REMEMBERED_HEIRS = 10_000;

export function createLineage({ store, ledger, watchlist }: GuardParts) {
  // A control passes to each heir once, so that one whom a person has resumed stays free.
  const heirs = new LRUCache<string, true>({ max: MAX_REMEMBERED_HEIRS });
  const inForce = (owner: number) => controlsInForce(ledger.stateOf(owner), Date.now());

  async function descendantsOf(owner: number, scope: Scope) {
    if (scope.kind !== 'agent') return [];
    const session = await sessionIn(store, owner, scope.sessionId);
    const [agents = []] = session ? await agentsOf({ store, viewer: { owner } }, [session]) : [];
    const children = Map.groupBy(agents, (agent) => agent.parent_id);
    const family = new Set([scope.agentId]);
    for (const parent of family) for (const { id } of children.get(parent) ?? []) family.add(id);
    return [...family].slice(1).map((agentId) => ({ ...scope, agentId }));
  }

  async function passOn(owner: number, control: Control): Promise<void> {
    for (const scope of await descendantsOf(owner, control.scope)) {
      const heir = `${owner} ${scope.sessionId} ${scope.agentId} ${control.at}`;
      if (heirs.has(heir) || !inForce(owner).some((kept) => Bun.deepEquals(kept, control))) continue;
      heirs.set(heir, true);
      await ledger.change(owner, { kind: 'restrain', control: { ...control, scope } });
    }
  }

  return {
    descendantsOf,
    passOn,

    /** For a subagent whose parent is read only after the stop. */
    async follow({ owner, placed }: Stored): Promise<void> {
      for (const control of inForce(owner)) {
        const { scope } = control;
        if (scope.kind !== 'agent' || !watchlist.find(owner, scope.sessionId)) continue;
        const namesParent = placed.some(
          ({ record }) =>
            record.sessionId === scope.sessionId &&
            record.facts.some((fact) => fact.kind === 'agent' && fact.parentAgentId !== undefined),
        );
        if (namesParent) await passOn(owner, control);
      }
    },
  };
}
export type Lineage = ReturnType<typeof createLineage>;
