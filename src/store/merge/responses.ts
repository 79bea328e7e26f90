/**
 * Forks repeat their parent's responses, so several sessions can have a row for one response. Exactly one row counts.
 * Which one is a function of the rows alone, and is decided again whenever one of them arrives or leaves.
 */
import { flag, type ResponseRow } from '../tables.ts';
import { columnsOf, NO_TOKENS, TOKEN_COLUMNS } from '../token-columns.ts';
import { type Batch, columnText, Keyed, optionalText } from './batch.ts';
import { least } from './joins.ts';

/** An original goes before a copy. Unmarked, the session that ended first is the one that the other continues. */
function compareClaims(batch: Batch, a: ResponseRow, b: ResponseRow): number {
  const [first, second] = [batch.session(a.session).row, batch.session(b.session).row];
  return a.copied - b.copied || first.last_at - second.last_at || (first.id < second.id ? -1 : 1);
}

/** Returns the sessions in which a response began or ceased to count. */
function elect(batch: Batch, rows: ResponseRow[], existingKeys: Set<number>, isNew: Set<ResponseRow>): Set<number> {
  const recounted = new Set<number>();
  for (const claims of Map.groupBy(rows, (row) => row.key).values()) {
    const [winner, ...others] = claims.sort((a, b) => compareClaims(batch, a, b));
    if (!winner) continue;
    for (const row of claims) {
      const counted = flag(row === winner && !(row.echo_key !== null && existingKeys.has(row.echo_key)));
      if (counted !== row.counted && !(isNew.has(row) && counted)) recounted.add(row.session);
      row.counted = counted;
    }
    for (const other of others) {
      const [original, copy] = [batch.session(winner.session).row, batch.session(other.session).row];
      if (other.copied === winner.copied) original.contested = copy.contested = 1;
      // A copy may have been cut off in the middle of the stream, or the original.
      for (const column of TOKEN_COLUMNS) winner[column] = Math.max(winner[column], other[column]);
    }
  }
  return recounted;
}

/** Sessions that share unmarked responses are linked: each continues the last one before it that it shares any with. */
function linkUnmarkedForks(batch: Batch, rows: ResponseRow[]): void {
  const links = new Map<number, { parent: string; at: number }>();
  for (const claims of Map.groupBy(rows, (row) => row.key).values()) {
    const [winner, ...copies] = claims.sort((a, b) => compareClaims(batch, a, b));
    if (!winner || winner.copied) continue;
    const parent = batch.session(winner.session).row;
    for (const copy of copies.filter((row) => !row.copied)) {
      if (copy.at >= (links.get(copy.session)?.at ?? 0)) links.set(copy.session, { parent: parent.id, at: copy.at });
      if (parent.parent_id === batch.session(copy.session).row.id) parent.parent_id = null;
    }
  }
  for (const [sid, { parent }] of links) batch.session(sid).row.parent_id = parent;
}

/** `alsoKeys` are responses to decide again though no fact names them, as when a session is forgotten. */
export async function mergeResponses(batch: Batch, alsoKeys: number[] = []): Promise<Set<number>> {
  const { tx, owner, counts } = batch;
  const stated = batch.stated('response');
  const contested = [...batch.sessions.values()].filter(({ row }) => row.contested).map(({ row }) => [row.sid]);
  const keys = new Set([...alsoKeys, ...stated.map(({ fact }) => batch.keyOf(fact.responseId))]);
  for (const row of await tx.find('responses', ['session'], contested)) if (!row.remainder) keys.add(row.key);
  if (keys.size === 0) return new Set();

  const owned = (some: Iterable<number>) => [...new Set(some)].map((key) => [owner, key]);
  for (const echo of await tx.find('responses', ['owner', 'echo_key'], owned(keys))) keys.add(echo.key);
  const responses = new Keyed<number, ResponseRow>();
  const before = new Map<ResponseRow, ResponseRow>();
  for (const row of await tx.find('responses', ['owner', 'key'], owned(keys))) {
    before.set(responses.set(row.session, row.key, row), { ...row });
  }

  const isNew = new Set<ResponseRow>();
  for (const { session, item, fact } of stated) {
    const { sid } = session.row;
    const key = batch.keyOf(fact.responseId);
    let row = responses.get(sid, key);
    if (!row) {
      row = responses.set(sid, key, {
        owner,
        session: sid,
        key,
        echo_key: null,
        at: Math.floor(item.at),
        agent: null,
        run_key: null,
        model: columnText(fact.model),
        ...NO_TOKENS,
        remainder: 0,
        copied: 1,
        counted: 0,
      });
      isNew.add(row);
    }
    const tokens = columnsOf(fact.tokens);
    for (const column of TOKEN_COLUMNS) row[column] = Math.max(row[column], tokens[column]);
    row.at = Math.min(row.at, Math.floor(item.at));
    row.echo_key = least(row.echo_key, batch.optionalKey(fact.echoOf));
    row.agent = least(row.agent, optionalText(fact.agentId));
    row.run_key = least(row.run_key, batch.optionalKey(fact.runId));
    if (!fact.copied) row.copied = 0;
  }

  const rows = responses.values();
  await batch.openBySid(rows.map((row) => row.session));
  const echoed = await tx.find('responses', ['owner', 'key'], owned(rows.flatMap((row) => row.echo_key ?? [])));
  const recounted = elect(batch, rows, new Set([...rows, ...echoed].map((row) => row.key)), isNew);
  if (rows.length > keys.size || contested.length > 0) linkUnmarkedForks(batch, rows);

  const changed = rows.filter((row) => !Bun.deepEquals(row, before.get(row)));
  for (const row of changed) {
    const old = before.get(row);
    const session = batch.session(row.session).row;
    if (old) counts.response(old, session, -1);
    counts.response(row, session, 1);
  }
  await tx.put('responses', changed, ['session', 'key']);
  return recounted;
}
