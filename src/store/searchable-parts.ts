import { partsOf } from '../clients/parts.ts';
import type { Item } from '../model/item.ts';
import type { Json, JsonObject } from '../model/json.ts';
import type { Role } from '../model/part.ts';
import { facetTerm } from '../privacy/terms.ts';
import type { NumberedItem } from './sealed-block.ts';
import type { Store } from './store.ts';
import type { CallRow, SessionRow } from './tables.ts';

export interface SearchablePart {
  seq: number;
  item: Item;
  role: Role;
  callId?: string;
  text: string;
}
export type PartCall = Pick<CallRow, 'key' | 'id' | 'name' | 'agent' | 'input_seq' | 'output_seq'>;

/** What a chunk can be filtered by. Every chunk has `any`; a call whose tool is not known yet has the tool ''. */
export const facet = (
  name: 'any' | 'session' | 'project' | 'cwd' | 'client' | 'tool' | 'role',
  value: string | number = '',
) => facetTerm(name, String(value).toLowerCase());

/** An input's values, a line each. Its field names are the tool's words, and would match every call. */
function textOf(content: Json | undefined): string {
  if (typeof content !== 'object') return String(content ?? '');
  return content === null ? '' : Object.values(content).map(textOf).join('\n');
}

/** `parsed` is the item's body, where the caller has that. */
export function searchableParts(
  client: SessionRow['client'],
  { seq, item }: NumberedItem,
  parsed?: JsonObject,
): SearchablePart[] {
  try {
    return partsOf(client, item, parsed).map(({ role, callId, content }) => ({
      seq,
      item,
      role,
      callId,
      text: textOf(content),
    }));
  } catch {
    // A line that is no JSON, or is nested too deeply to walk, must not hold up all that follows it.
    return [];
  }
}

/** Looks up the calls of these parts at once. An archived output file belongs to the call that names it. */
export async function callsOfParts({ find, sealer }: Store, session: number, parts: SearchablePart[]) {
  const keys = [...new Set(parts.flatMap((part) => part.callId ?? []))].map((id) => [session, sealer.fingerprint(id)]);
  const files = parts.flatMap(({ item }) => (item.kind === 'file' ? [[session, item.name]] : []));
  const byKey = new Map<unknown, PartCall>(
    (await find('calls', ['session', 'key'], keys)).map((call) => [call.key, call]),
  );
  const byFile = new Map<unknown, PartCall>(
    (await find('calls', ['session', 'output_file'], files)).map((call) => [call.output_file, call]),
  );
  return ({ item, callId }: SearchablePart) =>
    item.kind === 'file' ? byFile.get(item.name) : byKey.get(callId && sealer.fingerprint(callId));
}

/**
 * Up to three hooks and a transcript line give a call's input, and only the store's choice among them is searched. A
 * transcript's call with no row is history that a fork replays, and is found in its parent.
 */
export function isRepeat({ role, seq, item, callId }: SearchablePart, call: PartCall | undefined): boolean {
  if (!call) return item.kind === 'entry' && callId !== undefined;
  return role === 'tool_call' && !item.meta?.isPiece && (call.input_seq ?? seq) !== seq;
}
