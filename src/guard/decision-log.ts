import { columnText } from '../store/merge/batch.ts';
import type { Store } from '../store/store.ts';
import { unlessDamaged } from '../store/unless-damaged.ts';
import type { Decision } from './outcome.ts';

declare module '../store/tables.ts' {
  interface Tables {
    decisions: {
      owner: number;
      id: string;
      session_id: string | null;
      at: number;
      action: Decision['action'];
      rule_key: number | null;
      sealed: Uint8Array;
    };
  }
}

const placeOf = (owner: number, id: string) => `decision ${owner} ${id}`;
const keyOf = ({ owner, id }: { owner: number; id: string }) => placeOf(owner, id);

/** Decisions that arrive together share a commit. Each resolves to whether it was new. */
export function createDecisionWriter({ transact, sealer }: Store) {
  let gathering:
    | { entries: Map<string, { owner: number; id: string; decision: Decision }>; known: Promise<Set<string>> }
    | undefined;

  function gather() {
    const entries: NonNullable<typeof gathering>['entries'] = new Map();
    const known = transact(async (tx) => {
      gathering = undefined;
      const keys = [...entries.values()].map(({ owner, id }) => [owner, id]);
      const found = new Set((await tx.find('decisions', ['owner', 'id'], keys)).map(keyOf));
      const rows = [...entries.values()]
        .filter((entry) => !found.has(keyOf(entry)))
        .map(({ owner, id, decision }) => ({
          owner,
          id,
          session_id: decision.sessionId === undefined ? null : columnText(decision.sessionId),
          at: decision.at,
          action: decision.action,
          rule_key: decision.rule === undefined ? null : sealer.fingerprint(decision.rule),
          sealed: sealer.sealJson(placeOf(owner, id), decision),
        }));
      await tx.put('decisions', rows, ['owner', 'id']);
      return found;
    }).finally(() => {
      if (gathering?.entries === entries) gathering = undefined;
    });
    return { entries, known };
  }

  return async (owner: number, decision: Decision): Promise<boolean> => {
    gathering ??= gather();
    const { entries, known } = gathering;
    // An id may name a file or a rule, so the readable column has only its hash.
    const entry = { owner, id: sealer.fingerprint(decision.id).toString(36), decision };
    const isFirst = entries.getOrInsert(keyOf(entry), entry) === entry;
    return !(await known).has(keyOf(entry)) && isFirst;
  };
}

export interface DecisionFilter {
  sessionId?: string;
  actions?: Decision['action'][];
  rule?: string;
  since?: number;
  limit: number;
  offset?: number;
  oldestFirst?: boolean;
}

/** Newest first, unless the filter says otherwise. */
export async function readDecisions(
  { db, sealer }: Store,
  owner: number,
  filter: DecisionFilter,
): Promise<(Decision & { owner: number })[]> {
  const { sessionId, actions, rule, since, limit, offset = 0, oldestFirst } = filter;
  let query = db.selectFrom('decisions').select(['id', 'sealed']).where('owner', '=', owner);
  if (sessionId !== undefined) query = query.where('session_id', '=', columnText(sessionId));
  if (actions) query = query.where('action', 'in', actions);
  if (rule !== undefined) query = query.where('rule_key', '=', sealer.fingerprint(rule));
  if (since !== undefined) query = query.where('at', '>=', since);
  const rows = await query
    .orderBy('at', oldestFirst ? 'asc' : 'desc')
    .limit(limit)
    .offset(offset)
    .execute();
  return rows.flatMap(
    ({ id, sealed }) =>
      unlessDamaged(() => ({ ...sealer.openJson<Decision>(placeOf(owner, id), sealed), id, owner })) ?? [],
  );
}
