/**
 * The rows of the core tables; migrations/ has their SQL. A feature adds its own tables to `Tables` where it uses them.
 * Times are milliseconds since 1970. A `key` is a keyed fingerprint of an id or a path. `sealed` columns are encrypted.
 */
import type { Generated } from 'kysely';
import type { ClientName, SessionClient } from '../model/client.ts';
import type { CallOutcome, Phase, RunOutcome, ThreadState } from '../model/fact.ts';
import type { Item } from '../model/item.ts';
import type { Role } from '../model/part.ts';

export type Flag = 0 | 1;
export const flag = (value: unknown): Flag => (value ? 1 : 0);

interface InSession {
  owner: number;
  /** The session's `sid`. */
  session: number;
}

export interface ThreadColumns {
  state: ThreadState;
  state_reason: string | null;
  state_at: number;
}

export interface SessionRow extends ThreadColumns {
  sid: number;
  owner: number;
  id: string;
  client: SessionClient;
  parent_id: string | null;
  project_key: number;
  first_at: number;
  last_at: number;
  /** When it was last interrupted or ended: subagents that have been silent since then are over. */
  halted_at: number;
  /** The client's process, while it is thought to live. */
  pid: number | null;
  /** How many items it has; they are numbered from 0 in commit order. */
  next_seq: number;
  message_count: number;
  hook_count: number;
  call_count: number;
  error_count: number;
  /** Calls that only a transcript reported, though they fire hooks. */
  unhooked_count: number;
  /** Another session claims some of its responses, and neither is marked as the copy. */
  contested: Flag;
  /** The raw bytes in its blocks that wait for repacking. */
  loose_bytes: number;
  /** The owner's revision at its last change. */
  revision: number;
  sealed: Uint8Array;
}

export interface BlockRow extends InSession {
  id: number;
  first_seq: number;
  last_seq: number;
  /** The seq of each item in order, as runs: `0-40,300-380`. After repacking, blocks' ranges can overlap. */
  seqs: string;
  first_at: number;
  last_at: number;
  /** The seq of its first transcript entry. */
  first_entry: number | null;
  raw_bytes: number;
  loose: Flag;
  sealed: Uint8Array;
}

export interface HookRow extends InSession {
  id: string;
  seq: number;
  /** Microseconds since 1970. */
  stamp: number;
  event: string;
  tool: string | null;
  call_key: number | null;
  cwd_key: number | null;
  /** The key in `shapes`; null for a payload that is not as its client sent it. */
  shape: number | null;
}

/** The payloads of one client version and event that have the same fields. */
export interface ShapeRow {
  owner: number;
  key: number;
  /** The same for every version that sends these fields. */
  form: number;
  client: ClientName;
  /** Empty when unknown. */
  version: string;
  event: string;
  first_stamp: number;
  last_stamp: number;
}

export interface RunRow extends InSession {
  key: number;
  id: string;
  started_at: number;
  ended_at: number | null;
  outcome: RunOutcome;
}

export interface AgentRow extends InSession, ThreadColumns {
  id: string;
  type: string | null;
  parent_id: string | null;
  call_id: string | null;
  first_at: number;
  last_at: number;
  /** Its description. */
  sealed: Uint8Array | null;
}

export interface CallRow extends InSession {
  key: number;
  id: string;
  /** Null while only its result has been seen. */
  name: string | null;
  agent: string | null;
  run_key: number | null;
  at: number;
  outcome: CallOutcome;
  exit_code: number | null;
  /** The best of the three measures below. */
  duration_ms: number | null;
  reported_ms: number | null;
  hook_start: number | null;
  hook_end: number | null;
  entry_start: number | null;
  entry_end: number | null;
  /** The items that have its input and its output, and how good a source each is. */
  input_seq: number | null;
  input_rank: number;
  output_seq: number | null;
  output_rank: number;
  output_file: string | null;
  skill_key: number | null;
  response_key: number | null;
  hooked: Flag;
  hookless: Flag;
  copied: Flag;
  /** It is this session's own call, and not history that a fork repeats. */
  counted: Flag;
}

/** A line of the Chat. Tool lines take their content from their call. */
export interface MessageRow extends InSession {
  /** From 1, in commit order; it never shifts. */
  sequence: number;
  role: Role;
  at: number;
  agent: string | null;
  run_key: number | null;
  call_key: number | null;
  text_key: number | null;
  repeat: number;
  phase: Phase | null;
  seq: number | null;
  /** One bit for each kind of item that reported it. */
  sources: number;
}

export interface TokenColumns {
  input: number;
  output: number;
  cache_read: number;
  cache_write_5m: number;
  cache_write_1h: number;
}

export interface ResponseRow extends InSession, TokenColumns {
  key: number;
  echo_key: number | null;
  at: number;
  agent: string | null;
  run_key: number | null;
  model: string;
  /** Usage that the client's total shows and no line holds. */
  remainder: Flag;
  copied: Flag;
  /** Of all the rows for one response, exactly one counts. */
  counted: Flag;
}

interface UsageColumns extends TokenColumns {
  owner: number;
  model: string;
  tier: number;
  responses: number;
}

export interface UsageRow extends UsageColumns {
  /** 15-minute UTC buckets since 1970. */
  quarter: number;
  session: number;
}

/** The usage of `span` quarters from `start`, which is a multiple of it. Each span holds all of the usage once. */
export interface UsageSumRow extends UsageColumns {
  span: number;
  start: number;
  client: SessionClient;
}

/**
 * | kind           | name        | detail  | slot            |
 * |----------------|-------------|---------|-----------------|
 * | `hooks`        | event       | tool    |                 |
 * | `hook_times`   |             |         | quarter         |
 * | `cwd_hooks`    |             |         | the cwd's key   |
 * | `cwd_sessions` |             |         | the cwd's key   |
 * | `sessions`     |             |         | project key     |
 * | `calls`        | tool        | outcome | project key     |
 * | `skills`       | skill's key |         | project key     |
 * | `durations`    | tool        |         | `durationSlot`  |
 * | `shapes`       |             |         | the shape's key |
 */
export interface TallyRow {
  owner: number;
  kind:
    | 'hooks'
    | 'hook_times'
    | 'cwd_hooks'
    | 'cwd_sessions'
    | 'sessions'
    | 'calls'
    | 'skills'
    | 'durations'
    | 'shapes';
  name: string;
  detail: string;
  slot: number;
  count: number;
}

export interface Tables {
  migrations: { name: string };
  settings: { name: string; value: Uint8Array };
  users: {
    id: Generated<number>;
    name: string;
    role: 'admin' | 'member';
    revision: Generated<number>;
    removed_at: number | null;
  };
  /** Items of this session (or of any, for `*`) up to this time are refused. */
  tombstones: { owner: number; session_id: string; until_at: number };
  sessions: Omit<SessionRow, 'sid'> & { sid: Generated<number> };
  blocks: Omit<BlockRow, 'id'> & { id: Generated<number> };
  hooks: HookRow;
  shapes: ShapeRow;
  /** Files and notes, by name. */
  named_items: InSession & { kind: Item['kind']; name: string; seq: number };
  /** The text behind a key: a folder, a file or a skill. */
  labels: { owner: number; key: number; sealed: Uint8Array };
  runs: RunRow;
  agents: AgentRow;
  calls: CallRow;
  /** `quarter` is that of the call's time. */
  call_files: InSession & { call_key: number; file_key: number; writes: Flag; quarter: number };
  messages: MessageRow;
  responses: ResponseRow;
  usage: UsageRow;
  usage_by_time: UsageSumRow;
  usage_by_project: UsageSumRow & { project_key: number };
  tallies: TallyRow;
}
