import type { Payload } from '../clients/catalogues.ts';
import { factsOfHook, summaryOfHook } from '../clients/hooks.ts';
import { shapeOf } from '../clients/payload-shape.ts';
import type { SessionClient } from '../model/client.ts';
import type { Item, Note, SessionRecord } from '../model/item.ts';

export const hookRecord = (sessionId: string, client: SessionClient, item: Item, payload: Payload): SessionRecord => ({
  sessionId,
  client,
  item,
  facts: factsOfHook(client, payload, item),
  hook: { ...summaryOfHook(payload), shape: shapeOf(payload) },
});

/** The note's text must be redacted already. */
export const noteRecord = (
  sessionId: string,
  client: SessionClient,
  head: Pick<Item, 'name' | 'at' | 'meta'>,
  note: Note,
): SessionRecord => ({
  sessionId,
  client,
  item: { ...head, kind: 'note', body: JSON.stringify(note) },
  facts: note.facts,
});

/** Reads an item that stands alone. A transcript entry does not: its facts depend on the entries before it. */
export function recordOf(sessionId: string, client: SessionClient, item: Item): SessionRecord {
  if (item.kind === 'hook') return hookRecord(sessionId, client, item, JSON.parse(item.body));
  return { sessionId, client, item, facts: item.kind === 'note' ? (JSON.parse(item.body) as Note).facts : [] };
}
