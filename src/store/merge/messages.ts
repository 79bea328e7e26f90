import { partsOf } from '../../clients/parts.ts';
import { isMadeUpRunId } from '../../model/fact.ts';
import type { Item } from '../../model/item.ts';
import { MAX_TITLE_CHARACTERS, shortLine } from '../../model/short-line.ts';
import type { MessageRow } from '../tables.ts';
import { type Batch, distinct, Keyed, type OpenSession, optionalText, type Stated } from './batch.ts';
import type { ToolLine } from './calls.ts';
import { earliest, greatest, isFromTranscript, latest } from './joins.ts';

const SOURCE_BITS = { hook: 1, entry: 2, note: 4, file: 0 };
/** Set in `sources` when the message's run has the client's own id. */
const REAL_RUN_BIT = 8;

const sourceOf = (item: Item) => (isFromTranscript(item) ? 'entry' : item.meta?.fromHook ? 'hook' : item.kind);

const textKeyOf = (batch: Batch, { fact }: Stated<'message'>) =>
  batch.keyOf(`${fact.role} ${fact.agentId ?? ''} ${fact.digest}`);

function appendLine(session: OpenSession, line: Pick<MessageRow, 'role' | 'at'> & Partial<MessageRow>): MessageRow {
  return {
    owner: session.row.owner,
    session: session.row.sid,
    sequence: ++session.row.message_count,
    role: line.role,
    at: Math.floor(line.at),
    agent: line.agent ?? null,
    run_key: line.run_key ?? null,
    call_key: line.call_key ?? null,
    text_key: line.text_key ?? null,
    repeat: line.repeat ?? 0,
    phase: null,
    seq: line.seq ?? null,
    sources: 0,
  };
}

/**
 * Among the messages with the same text, the one that this is another report of: the same place in the same run, or,
 * where either side has no real run id, one that this source has not reported yet.
 */
function findTwin(sameText: MessageRow[], { fact }: Stated<'message'>, runKey: number | null, bits: number) {
  const isSamePlace = (row: MessageRow) =>
    row.repeat === (fact.repeat ?? 0) && (fact.agentId !== undefined || (runKey !== null && row.run_key === runKey));
  return sameText.find(isSamePlace) ?? sameText.find((row) => (row.sources & bits) === 0);
}

/** A subagent's prompt ranks after all of its session's own. It names a session of which nothing else is known. */
const SUBAGENT_DELAY_MS = 2 ** 45;

function noteOpening({ session: { row, details }, item, fact }: Stated<'message'>): void {
  const at = item.at + (fact.agentId ? SUBAGENT_DELAY_MS : 0);
  if (details.opening && details.opening[0] < at) return;
  const prompt = partsOf(row.client, item).find(({ role }) => role === 'user')?.content;
  if (typeof prompt === 'string')
    details.opening = earliest(details.opening, at, shortLine(prompt, MAX_TITLE_CHARACTERS));
}

/** Adds to the Chat in the order of the items. Returns the made-up runs that turned out to be known ones. */
export async function mergeMessages(batch: Batch, toolLines: ToolLine[]): Promise<Keyed<number, true>> {
  const stated = batch.stated('message');
  const keys = distinct(stated.map((statement) => [statement.session.row.sid, textKeyOf(batch, statement)]));
  const byText = new Keyed<number, MessageRow[]>();
  const withText = (session: number, key: number) => byText.get(session, key) ?? byText.set(session, key, []);
  const known = await batch.tx.find('messages', ['session', 'text_key'], keys);
  for (const row of known.sort((a, b) => a.sequence - b.sequence)) {
    withText(row.session, row.text_key ?? 0).push(row);
  }

  const changed = new Set<MessageRow>();
  const twinRuns = new Keyed<number, true>();
  for (const next of [...stated, ...toolLines].sort((a, b) => a.seq - b.seq)) {
    const { session, seq } = next;
    if ('call' in next) {
      const { agent, run_key, key } = next.call;
      changed.add(
        appendLine(session, {
          role: next.role,
          at: next.at,
          agent,
          run_key,
          call_key: key,
          seq: next.isFurtherPiece ? seq : null,
        }),
      );
      continue;
    }
    const { item, fact } = next;
    const { sid } = session.row;
    const text_key = textKeyOf(batch, next);
    const run_key = batch.optionalKey(fact.runId);
    const hasRealRun = fact.runId !== undefined && !isMadeUpRunId(fact.runId);
    const bits = SOURCE_BITS[sourceOf(item)] | (hasRealRun ? REAL_RUN_BIT : 0);
    const sameText = withText(sid, text_key);
    let row = findTwin(sameText, next, run_key, bits);
    if (!row) {
      const agent = optionalText(fact.agentId);
      row = appendLine(session, { role: fact.role, at: item.at, agent, run_key, text_key, repeat: fact.repeat, seq });
      sameText.push(row);
    }
    if (fact.role === 'user' && !fact.agentId && run_key !== null && row.run_key !== null && row.run_key !== run_key) {
      // Two ids for one run. A transcript's holds, since its other lines name it too.
      const keepsNew = hasRealRun || (isFromTranscript(item) && !(row.sources & REAL_RUN_BIT));
      twinRuns.set(sid, keepsNew ? row.run_key : run_key, true);
      if (keepsNew) {
        await batch.tx.db.deleteFrom('runs').where('session', '=', sid).where('key', '=', row.run_key).execute();
        if (batch.optionalKey(session.details.openRun?.[1]) === row.run_key) session.details.openRun = undefined;
        row.run_key = run_key;
      }
    }
    row.run_key ??= run_key;
    row.at = Math.min(row.at, Math.floor(item.at));
    row.phase = greatest(row.phase, fact.phase ?? null);
    row.sources |= bits;
    changed.add(row);
    if (fact.role === 'user') noteOpening(next);
    else if (!fact.agentId) session.details.lastReply = latest(session.details.lastReply, item.at, seq);
  }
  await batch.tx.put('messages', [...changed], ['session', 'sequence']);
  return twinRuns;
}
