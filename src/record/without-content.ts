import type { FieldName } from '../clients/catalogues.ts';
import { digestOf, type Fact } from '../model/fact.ts';
import type { Note, SessionRecord } from '../model/item.ts';
import { asObject, type Json, type JsonObject, objectsIn } from '../model/json.ts';
import { hookRecord, noteRecord } from './records.ts';

/** A list of what may stay, so that a field which a client adds later is content until we know better. */
const METADATA_FIELDS: FieldName[] = [
  'session_id',
  'hook_event_name',
  'cwd',
  'prompt_id',
  'turn_id',
  'thread_id',
  'agent_id',
  'agent_type',
  'model',
  'permission_mode',
  'source',
  'trigger',
  'tool_name',
  'tool_use_id',
  'duration_ms',
  'is_interrupt',
  'stop_hook_active',
  'notification_type',
  'memory_type',
  'load_reason',
  'kind',
  'status',
  'response_id',
];

function metadataOfPayload(payload: JsonObject): JsonObject {
  const isPlain = (value: Json | undefined) => value !== undefined && typeof value !== 'object';
  const kept: JsonObject = Object.fromEntries(
    METADATA_FIELDS.filter((name) => isPlain(payload[name])).map((name) => [name, payload[name]]),
  );
  if (payload.tool_calls) kept.tool_calls = objectsIn(payload.tool_calls).map(metadataOfPayload);
  const counts = Object.entries(asObject(payload.token_usage) ?? {}).filter(([, count]) => typeof count === 'number');
  if (counts.length > 0) kept.token_usage = Object.fromEntries(counts);
  return kept;
}

function metadataOfFact(fact: Fact): Fact[] {
  switch (fact.kind) {
    case 'message':
      return [];
    case 'session':
      return [{ ...fact, title: undefined }];
    case 'agent':
      return [{ ...fact, description: undefined }];
    case 'call':
      return [
        { ...fact, hasInput: undefined, output: undefined, outputFile: undefined, files: undefined, skill: undefined },
      ];
    default:
      return [fact];
  }
}

/** The record with no prompt, reply, tool input, tool output or file name in it; undefined when nothing is left. */
export function withoutContent(record: SessionRecord): SessionRecord | undefined {
  const { sessionId, client, item } = record;
  const { kind, name, at, meta } = item;
  if (kind === 'file') return undefined;
  if (kind === 'hook') {
    const payload = metadataOfPayload(JSON.parse(item.body));
    return hookRecord(
      sessionId,
      client,
      { kind, name, at, meta: { ...meta, isPartial: true }, body: JSON.stringify(payload) },
      payload,
    );
  }
  const note: Note = { facts: record.facts.flatMap(metadataOfFact) };
  if (note.facts.length === 0) return undefined;
  if (kind === 'note') return noteRecord(sessionId, client, { name, at, meta }, note);
  return noteForEntry(record, note);
}

/** An entry has no id, so the note that stands for it is named by what it says. */
export function noteForEntry(
  { sessionId, client, item: { name, at, meta } }: SessionRecord,
  note: Note,
): SessionRecord {
  const entryName = `${name} ${digestOf(`${at} ${JSON.stringify(note)}`)}`;
  return noteRecord(sessionId, client, { name: entryName, at, meta: { ...meta, fromEntry: true } }, note);
}
