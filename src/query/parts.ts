import { partsOf } from '../clients/parts.ts';
import type { Item } from '../model/item.ts';
import type { Json } from '../model/json.ts';
import type { Part, Role } from '../model/part.ts';
import type { Problem } from '../model/problem.ts';
import { readContent, type Scope } from './access.ts';
import { sessionsBySid } from './sessions.ts';

export interface PartRef {
  owner: number;
  session: number;
  seq: number | null | undefined;
  role: Role;
  callId?: string;
}

/** A call that came without an id has the id of its part, and a number after it. */
const isOfCall = (part: Part, callId: string | undefined) =>
  part.callId === callId || (part.callId?.startsWith('~') === true && callId?.startsWith(`${part.callId}:`) === true);

/** For a text that goes on without what a damaged block held. */
export const readable = <Value>(value: Value): Exclude<Value, Error> | undefined =>
  value instanceof Error ? undefined : (value as Exclude<Value, Error>);

/** The content that each ref names; undefined where none is kept, or the viewer may not read it. */
export async function readParts(scope: Scope, refs: readonly PartRef[]): Promise<(Json | Problem | undefined)[]> {
  const [sessions, items] = await Promise.all([
    sessionsBySid(
      scope,
      refs.map((ref) => ref.session),
    ),
    readContent(
      scope,
      refs.map(({ owner, session, seq }) => (seq == null ? undefined : { owner, session, seq })),
    ),
  ]);
  const parsed = new Map<Item, Part[]>();
  return refs.map(({ role, callId }, index) => {
    const [session, item] = [sessions[index], items[index]];
    if (item instanceof Error) return item;
    if (!session || !item) return undefined;
    const parts = parsed.getOrInsertComputed(item, () => partsOf(session.row.client, item));
    return parts.find((part) => part.role === role && isOfCall(part, callId))?.content;
  });
}
