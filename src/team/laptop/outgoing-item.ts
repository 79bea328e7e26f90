import { partsOf } from '../../clients/parts.ts';
import type { SessionRecord } from '../../model/item.ts';
import { MAX_BODY_BYTES } from '../../model/limits.ts';
import { noteForEntry, withoutContent } from '../../record/without-content.ts';
import { itemSchema, MAX_MESSAGE_BYTES, type SentItem } from '../protocol.ts';

/** A transcript's line never leaves as it is: it holds reasoning and system prompts. Its facts and visible parts do. */
function withContent(record: SessionRecord): SessionRecord | undefined {
  const { client, item, facts } = record;
  if (item.kind !== 'entry') return record;
  const parts = partsOf(client, item);
  return facts.length + parts.length > 0 ? noteForEntry(record, { facts, parts }) : undefined;
}

const fits = ({ item: { body } }: SessionRecord) =>
  body.length < MAX_BODY_BYTES / 8 ||
  (Buffer.byteLength(JSON.stringify(body)) < MAX_MESSAGE_BYTES * 0.9 &&
    Bun.zstdCompressSync(JSON.stringify(body), { level: 1 }).length < MAX_BODY_BYTES * 0.9);

/** What leaves this machine of one record, if anything. One that no message could hold goes without its content. */
export function outgoingItem(record: SessionRecord, sendsContent: boolean): SentItem | undefined {
  const whole = sendsContent ? withContent(record) : undefined;
  const sent = whole && fits(whole) ? whole : withoutContent(record);
  if (!sent || sent.item.kind === 'entry') return undefined;
  const { kind, name, at, body } = sent.item;
  const meta = itemSchema.shape.meta.parse(sent.item.meta);
  return { sessionId: sent.sessionId, client: sent.client, kind, name, at, meta, body };
}
