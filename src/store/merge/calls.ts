import { CALL_OUTCOMES } from '../../model/fact.ts';
import type { Role } from '../../model/part.ts';
import { quarterOf } from '../../model/quarter.ts';
import { type CallRow, flag, type Tables } from '../tables.ts';
import { type Batch, columnText, distinct, Keyed, type OpenSession, optionalText, type Stated } from './batch.ts';
import { greatest, isFromTranscript, least, strongest } from './joins.ts';

/** The first sight of a call's input or output, which the Chat lists. */
export interface ToolLine {
  session: OpenSession;
  seq: number;
  role: Extract<Role, 'tool_call' | 'tool_result'>;
  at: number;
  call: CallRow;
  /** It goes on from an earlier line, and has its content in its own item. */
  isFurtherPiece?: boolean;
}

type CallFile = Omit<Tables['call_files'], 'quarter'>;

const blankCall = (owner: number, session: number, key: number, id: string): CallRow => ({
  owner,
  session,
  key,
  id: columnText(id),
  name: null,
  agent: null,
  run_key: null,
  at: Number.MAX_SAFE_INTEGER,
  outcome: 'running',
  exit_code: null,
  duration_ms: null,
  reported_ms: null,
  hook_start: null,
  hook_end: null,
  entry_start: null,
  entry_end: null,
  input_seq: null,
  input_rank: 0,
  output_seq: null,
  output_rank: 0,
  output_file: null,
  skill_key: null,
  response_key: null,
  hooked: 0,
  hookless: 0,
  copied: 0,
  counted: 0,
});

const whole = (value: number | undefined) =>
  value !== undefined && Number.isSafeInteger(Math.round(value)) ? Math.round(value) : null;
const span = (start: number | null, end: number | null) =>
  start === null || end === null ? null : Math.max(0, end - start);

function joinTimes(call: CallRow, { item, fact }: Stated<'call'>): void {
  const [start, end] = isFromTranscript(item)
    ? (['entry_start', 'entry_end'] as const)
    : (['hook_start', 'hook_end'] as const);
  const startedAt = whole(fact.startedAt && Math.floor(fact.startedAt));
  call[start] = least(call[start], startedAt);
  // The first report of the end is the closest to it.
  if (fact.outcome) call[end] = least(call[end], Math.floor(item.at));
  call.at = Math.min(call.at, startedAt ?? Math.floor(item.at));
  call.reported_ms = greatest(call.reported_ms, whole(fact.durationMs && Math.max(0, fact.durationMs)));
  call.duration_ms = call.reported_ms ?? span(call.hook_start, call.hook_end) ?? span(call.entry_start, call.entry_end);
}

/** The rank of content that may come in pieces. It gives way to any source that has the whole. */
const PIECE = -1;

/** A hook has more of a result than the model saw, and the hook before a call has the input that was judged. */
function joinContent(call: CallRow, { session, seq, item, fact }: Stated<'call'>, lines: ToolLine[]): void {
  const fromTranscript = isFromTranscript(item);
  const inputRank = !fact.hasInput ? 0 : fromTranscript ? 1 : fact.startedAt === undefined ? 2 : 3;
  const outputRank = !fact.output ? 0 : (fact.output === 'result' ? 3 : 1) + (fromTranscript ? 0 : 1);
  for (const [side, role, rank] of [
    ['input', 'tool_call', inputRank],
    ['output', 'tool_result', outputRank],
  ] as const) {
    if (rank === 0) continue;
    const offered = item.meta?.isPiece ? PIECE : rank;
    const [isFirst, known] = [call[`${side}_seq`] === null, call[`${side}_rank`]];
    const isFurtherPiece = offered === PIECE && known === PIECE;
    if (isFirst || isFurtherPiece) lines.push({ session, seq, role, at: item.at, call, isFurtherPiece });
    if (!isFirst && offered <= known) continue;
    call[`${side}_seq`] = seq;
    call[`${side}_rank`] = offered;
  }
}

function joinCall(batch: Batch, call: CallRow, { item, fact }: Stated<'call'>): void {
  // Where the sources disagree about a call's name or place, the hook's word holds.
  const isFirstHook = !isFromTranscript(item) && !call.hooked;
  const prefer = <Value>(known: Value | null, offered: Value | null) =>
    isFirstHook ? (offered ?? known) : (known ?? offered);
  call.name = prefer(call.name, optionalText(fact.name));
  call.agent = prefer(call.agent, optionalText(fact.agentId));
  call.run_key = prefer(call.run_key, batch.optionalKey(fact.runId));
  call.outcome = strongest(CALL_OUTCOMES, call.outcome, fact.outcome);
  call.exit_code = greatest(call.exit_code, whole(fact.exitCode));
  call.output_file = least(call.output_file, optionalText(fact.outputFile));
  call.response_key = least(call.response_key, batch.optionalKey(fact.responseId));
  if (fact.skill) call.skill_key = least(call.skill_key, batch.label(fact.skill));
  if (isFirstHook) call.hooked = 1;
  if (fact.hookless) call.hookless = 1;
  if (fact.copied) call.copied = 1;
}

/** A call that a hook reported is its session's own. Any other goes with the response that asked for it. */
async function decideCounted(batch: Batch, calls: CallRow[]): Promise<void> {
  const asked = calls.flatMap(({ session, response_key, hooked }): [number, number][] =>
    response_key === null || hooked ? [] : [[session, response_key]],
  );
  const counted = new Keyed<number, boolean>();
  for (const row of await batch.tx.find('responses', ['session', 'key'], distinct(asked))) {
    counted.set(row.session, row.key, row.counted === 1);
  }
  for (const call of calls) {
    call.counted = flag(call.hooked || (counted.get(call.session, call.response_key ?? -1) ?? !call.copied));
  }
}

const MAX_UNPAIRED = 50;

/** A hook that has no id for a call gives `~` and a digest of the input. Each start pairs with one end of that digest. */
function withOwnId(statement: Stated<'call'>): Stated<'call'> {
  const { session, seq, fact, item } = statement;
  if (item.kind !== 'hook' || !fact.callId.startsWith('~')) return statement;
  const isStart = fact.outcome === undefined;
  const unpaired = session.details.unpaired ?? [];
  const half = unpaired.find((other) => other.isStart !== isStart && other.callId.startsWith(`${fact.callId}:`));
  const callId = half?.callId ?? `${fact.callId}:${seq}`;
  session.details.unpaired = half
    ? unpaired.filter((other) => other !== half)
    : [...unpaired, { callId, isStart }].slice(-MAX_UNPAIRED);
  return { ...statement, fact: { ...fact, callId } };
}

/** `recounted` are the sessions in which a response began or ceased to count. */
export async function mergeCalls(batch: Batch, recounted: Set<number>): Promise<ToolLine[]> {
  const { tx, counts, owner } = batch;
  const stated = batch.stated('call').map(withOwnId);
  const keys = distinct(stated.map(({ session, fact }) => [session.row.sid, batch.keyOf(fact.callId)]));
  const wholeSessions = [...recounted].map((session) => [session]);
  const calls = new Keyed<number, CallRow>();
  for (const row of await tx.find('calls', ['session'], wholeSessions)) calls.set(row.session, row.key, row);
  for (const row of await tx.find('calls', ['session', 'key'], keys)) calls.set(row.session, row.key, row);
  for (const call of calls.values()) counts.call(call, batch.session(call.session).row, -1);
  const knownQuarters = new Map(calls.values().map((call) => [call, quarterOf(call.at)]));

  const lines: ToolLine[] = [];
  const files = new Keyed<string, CallFile>();
  for (const statement of stated) {
    const { fact } = statement;
    const session = statement.session.row.sid;
    const key = batch.keyOf(fact.callId);
    const call = calls.get(session, key) ?? calls.set(session, key, blankCall(owner, session, key, fact.callId));
    joinCall(batch, call, statement);
    joinTimes(call, statement);
    joinContent(call, statement, lines);
    for (const { path, access } of fact.files ?? []) {
      const file = { owner, session, call_key: key, file_key: batch.label(path), writes: flag(access === 'write') };
      files.set(session, `${key} ${file.file_key}`, file);
    }
  }

  const rows = calls.values();
  await decideCounted(batch, rows);
  for (const call of rows) counts.call(call, batch.session(call.session).row, 1);
  await tx.put('calls', rows, ['session', 'key']);
  const moved = [...knownQuarters].flatMap(([call, quarter]) =>
    quarterOf(call.at) === quarter ? [] : [[call.session, call.key]],
  );
  for (const file of await tx.find('call_files', ['session', 'call_key'], moved)) {
    const id = `${file.call_key} ${file.file_key}`;
    if (!files.get(file.session, id)) files.set(file.session, id, file);
  }
  const dated = files.values().map(({ session, call_key, file_key, writes }) => {
    return { owner, session, call_key, file_key, writes, quarter: quarterOf(calls.get(session, call_key)?.at ?? 0) };
  });
  await tx.put('call_files', dated, ['session', 'call_key', 'file_key']);
  return lines;
}
