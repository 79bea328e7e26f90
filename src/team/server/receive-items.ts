import type { Item, SessionRecord } from '../../model/item.ts';
import { parseObject } from '../../model/parse-object.ts';
import type { Redactor } from '../../privacy/redactor.ts';
import type { Intake } from '../../record/intake.ts';
import { checkedId, parsePayload } from '../../record/normaliser.ts';
import { hookRecord, noteRecord } from '../../record/records.ts';
import { noteSchema } from '../note-schema.ts';
import { type Answers, itemSchema, type Message } from '../protocol.ts';
import { refusalFor } from './refusal.ts';

/** It is redacted again, with this server's patterns too. Nothing that it names on its machine is looked at here. */
function recordFrom(sent: unknown, machine: string, redact: Redactor): SessionRecord {
  const { sessionId, client, body, ...head } = itemSchema.parse(sent);
  const item: Item = { ...head, meta: { ...head.meta, machine }, body };
  if (item.kind === 'file') return { sessionId, client, item: { ...item, body: redact.text(body) }, facts: [] };
  const fields = item.kind === 'hook' ? parsePayload(body) : parseObject(body, 'The note');
  item.body = redact.json(body);
  const redacted = item.body === body ? fields : JSON.parse(item.body);
  if (item.kind === 'note') return noteRecord(sessionId, client, item, noteSchema.parse(redacted));
  checkedId(item.name, "A hook's id");
  return hookRecord(sessionId, client, item, redacted);
}

/** Resolves when the items are durable. One that is stored already is known by its name, and changes nothing. */
export async function receiveItems(
  intake: Intake,
  owner: number,
  { machine, items }: Message<'records'>,
): Promise<Answers['records']> {
  const redact = intake.redactor();
  const records: SessionRecord[] = [];
  const refused: string[] = [];
  for (const item of items) {
    try {
      records.push(recordFrom(item, machine.name, redact));
    } catch (error) {
      refused.push(refusalFor(error));
    }
  }
  if (records.length > 0) await intake.accept(owner, records);
  return { refused };
}
