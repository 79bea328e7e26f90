import type { SessionClient } from '../model/client.ts';
import type { Item, Note } from '../model/item.ts';
import { asObject, type JsonObject } from '../model/json.ts';
import type { Part } from '../model/part.ts';
import { partsOfHook } from './hooks.ts';
import { partsOfEntry } from './transcripts.ts';

/** The visible content of any archived item. A file's one part names no call: the call's row names the file. */
export function partsOf(client: SessionClient, item: Item, parsed?: JsonObject): Part[] {
  if (item.kind === 'file') return [{ role: 'tool_result', content: item.body }];
  const fields = parsed ?? asObject(JSON.parse(item.body)) ?? {};
  if (item.kind === 'hook') return partsOfHook(client, fields);
  if (item.kind === 'note') return (fields as Partial<Note>).parts ?? [];
  return client === 'bridge' ? [] : partsOfEntry(client, fields);
}
