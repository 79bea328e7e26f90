import { statSync } from 'node:fs';
import { clientOfPayload } from '../clients/client-of-payload.ts';
import type { ClientName } from '../model/client.ts';
import { asObject, asText, type Json, type JsonObject } from '../model/json.ts';
import { Problem } from '../model/problem.ts';
import { FILE_START, type Line, linesOf, MAX_LINE_BYTES } from './transcripts/lines.ts';

/** One line of a log that a hook wrote: a bare payload, or `{ts, hook_arg, payload}`. */
export interface LoggedHook {
  line: Line;
  client: ClientName;
  event: string;
  payload: JsonObject;
  /** Milliseconds since 1970. */
  at?: number;
  version?: string;
}

export interface BadLine {
  line: Line;
  problem: string;
}

/** 2001-09-09 in seconds. Smaller counts are no time of a hook, and each factor of 1000 above it is a finer unit. */
const EARLIEST_SECONDS = 1e9;

function timeOf(ts: Json | undefined): number | undefined {
  if (typeof ts === 'string' && /^\d{4}-\d\d-\d\d/.test(ts)) return Date.parse(ts) || undefined;
  const count = typeof ts === 'string' || typeof ts === 'number' ? Number(ts) : Number.NaN;
  const perSecond = [1, 1e3, 1e6, 1e9].find(
    (unit) => count >= EARLIEST_SECONDS * unit && count < 10 * EARLIEST_SECONDS * unit,
  );
  return perSecond && (perSecond === 1 ? count * 1000 : count / (perSecond / 1000));
}

export function parseLogLine(line: Line, client?: ClientName): LoggedHook | BadLine {
  if (!line.text) return { line, problem: `is longer than ${MAX_LINE_BYTES / 2 ** 20} MB` };
  let record: JsonObject | undefined;
  try {
    record = asObject(JSON.parse(line.text));
  } catch {
    return { line, problem: 'is not valid JSON' };
  }
  const wrapped = record?.hook_event_name === undefined ? asObject(record?.payload) : undefined;
  const payload = wrapped ?? record;
  const event = asText(payload?.hook_event_name) ?? (wrapped && asText(record?.hook_arg));
  if (!payload || !event) return { line, problem: 'has no hook_event_name' };
  const stamps = wrapped && { at: timeOf(record?.ts), version: asText(record?.version) };
  if (stamps && stamps.at === undefined && record?.ts)
    return { line, problem: 'has a ts that is no ISO 8601 or Unix time' };
  return { line, client: client ?? clientOfPayload(payload), event, payload, ...stamps };
}

/** In the order of the file, a chunk at a time. */
export async function* readHookLog(path: string, client?: ClientName): AsyncGenerator<(LoggedHook | BadLine)[]> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Problem('not_found', `There is no file ${path}.`);
  for await (const lines of linesOf(path, FILE_START)) yield lines.map((line) => parseLogLine(line, client));
}

/** Tells a hook log from a transcript by its first lines. */
export async function isHookLog(path: string): Promise<boolean> {
  if (path.endsWith('.zst') || !statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  for await (const chunk of readHookLog(path))
    return chunk.some((hook) => !('problem' in hook) && hook.payload.session_id !== undefined);
  return false;
}
