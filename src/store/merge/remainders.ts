/**
 * A client's own total can hold requests that no line does, such as the one for a title. What is left of the total,
 * after every response of the session (copies too) and what it inherits from its ancestors, is counted as one more
 * response.
 */
import type { Tokens } from '../../model/tokens.ts';
import type { ResponseRow, TokenColumns } from '../tables.ts';
import { addTokenColumns, columnsOf, NO_TOKENS, TOKEN_COLUMNS } from '../token-columns.ts';
import { type Batch, columnText, type OpenSession } from './batch.ts';

const MAX_GENERATIONS = 100;

const sizeOf = (byModel: Record<string, Tokens>) =>
  Object.values(byModel).reduce((sum, tokens) => sum + tokens.input + tokens.output + tokens.cacheRead, 0);

/** `claude-opus-5-6[1m]` in a total is `claude-opus-5-6` on the lines. */
const plainModel = (model: string) => columnText(model.replace(/\[\w+\]$/, ''));

/** A fork's total goes on from its parent's, so it also holds what the fork did not copy: subagents and compactions. */
async function inheritedResponses(
  batch: Batch,
  { row }: OpenSession,
  own: ResponseRow[],
  totalAt: number,
): Promise<ResponseRow[]> {
  const keys = new Set(own.map(({ key }) => key));
  const forkedBy = own.reduce((first, { at, counted }) => (counted ? Math.min(first, at) : first), totalAt);
  const inherited: ResponseRow[] = [];
  const seen = new Set([row.id]);
  for (let id = row.parent_id; id !== null && !seen.has(id) && seen.size < MAX_GENERATIONS;) {
    seen.add(id);
    const [stored] = await batch.tx.find('sessions', ['owner', 'id'], [[batch.owner, id]]);
    if (!stored) break;
    for (const response of await batch.tx.find('responses', ['session'], [[stored.sid]])) {
      if ((response.remainder || response.at <= forkedBy) && keys.size < keys.add(response.key).size)
        inherited.push(response);
    }
    id = (batch.sessions.get(stored.sid)?.row ?? stored).parent_id;
  }
  return inherited;
}

async function settle(batch: Batch, session: OpenSession): Promise<void> {
  const { tx, owner, counts } = batch;
  const { row, details } = session;
  if (!details.total) return;
  const [at, byModel] = details.total;
  const left = new Map<string, TokenColumns>();
  for (const [model, tokens] of Object.entries(byModel)) {
    addTokenColumns(left.getOrInsert(plainModel(model), { ...NO_TOKENS }), columnsOf(tokens));
  }
  const own = await tx.find('responses', ['session'], [[row.sid]]);
  const stale = own.filter((response) => response.remainder);
  const lines = own.filter((response) => !response.remainder);
  for (const known of [...lines, ...(await inheritedResponses(batch, session, lines, at))]) {
    const sum = left.get(plainModel(known.model));
    if (sum) addTokenColumns(sum, known, -1);
  }

  const fresh = [...left].flatMap(([model, tokens]): ResponseRow[] => {
    // A total that does not split its cache writes has them all as 5-minute ones.
    tokens.cache_write_5m += Math.min(0, tokens.cache_write_1h);
    for (const column of TOKEN_COLUMNS) tokens[column] = Math.max(0, tokens[column]);
    if (TOKEN_COLUMNS.every((column) => tokens[column] === 0)) return [];
    const key = batch.keyOf(`remainder ${row.id} ${model}`);
    const place = { owner, session: row.sid, key, echo_key: null, at: Math.floor(at), agent: null, run_key: null };
    return [{ ...place, model, ...tokens, remainder: 1, copied: 0, counted: 1 }];
  });
  for (const response of stale) counts.response(response, row, -1);
  for (const response of fresh) counts.response(response, row, 1);
  if (stale.length > 0) {
    await tx.db.deleteFrom('responses').where('session', '=', row.sid).where('remainder', '=', 1).execute();
  }
  await tx.put('responses', fresh);
}

/** Works out the remainder of these sessions again, and of those that descend from them. */
export async function settleRemainders(batch: Batch, sessions: Iterable<OpenSession>, generation = 0): Promise<void> {
  if (generation === MAX_GENERATIONS) return;
  for (const session of sessions) {
    await settle(batch, session);
    const forks = await batch.tx.find('sessions', ['owner', 'parent_id'], [[batch.owner, session.row.id]]);
    const open = new Set(forks.map((fork) => batch.open(fork)));
    for (const other of batch.sessions.values()) if (other.row.parent_id === session.row.id) open.add(other);
    await settleRemainders(batch, open, generation + 1);
  }
}

export async function mergeRemainders(batch: Batch): Promise<void> {
  const totals = batch.stated('total');
  for (const { session, item, fact } of totals) {
    const known = session.details.total;
    // Totals only grow, so the largest is the last.
    const growth = known ? sizeOf(fact.byModel) - sizeOf(known[1]) || known[0] - item.at : 1;
    if (growth > 0) session.details.total = [item.at, fact.byModel];
  }
  const linked = batch.stated('session').filter(({ fact }) => fact.parentId);
  const touched = [...totals, ...linked, ...batch.stated('response')].map(({ session }) => session);
  await settleRemainders(batch, new Set(touched));
}
