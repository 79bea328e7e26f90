import { partsOf } from '../clients/parts.ts';
import type { Item } from '../model/item.ts';
import type { Json } from '../model/json.ts';
import type { Role } from '../model/part.ts';
import { facetTerm } from '../privacy/terms.ts';
import type { NumberedItem } from './archive.ts';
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

export function searchableParts(client: SessionRow['client'], { seq, item }: NumberedItem): SearchablePart[] {
  return partsOf(client, item).map(({ role, callId, content }) => ({ seq, item, role, callId, text: textOf(content) }));
}

/** Looks up the calls of these parts at once. An archived output file belongs to the call that names it. */
export async function callsOfParts(
  { db, sealer }: Store,
  session: number,
  parts: Pick<SearchablePart, 'item' | 'callId'>[],
) {
  const calls = db
    .selectFrom('calls')
    .select(['key', 'id', 'name', 'agent', 'input_seq', 'output_seq', 'output_file'])
    .where('session', '=', session);
  const ids = new Set(parts.flatMap((part) => part.callId ?? []));
  const keys = new Map([...ids].map((id) => [id, sealer.fingerprint(id)]));
  const files = parts.flatMap(({ item }) => (item.kind === 'file' ? [item.name] : []));
  const byKey = ids.size > 0 ? await calls.where('key', 'in', [...keys.values()]).execute() : [];
  const byFile = files.length > 0 ? await calls.where('output_file', 'in', files).execute() : [];
  return ({ item, callId }: Pick<SearchablePart, 'item' | 'callId'>): PartCall | undefined => {
    if (item.kind === 'file') return byFile.find((call) => call.output_file === item.name);
    const key = keys.get(callId ?? '');
    return byKey.find((call) => call.key === key);
  };
}

/** Up to three hooks and a transcript line give a call's input. Only the store's choice among them is searched. */
export const isRepeatedInput = ({ role, seq }: SearchablePart, call: PartCall | undefined): boolean =>
  role === 'tool_call' && (call?.input_seq ?? seq) !== seq;
