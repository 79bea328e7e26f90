import { toolboxes } from '../clients/toolboxes.ts';
import type { SessionClient } from '../model/client.ts';
import { asObject, asText, type Json } from '../model/json.ts';
import { shortLine } from '../model/short-line.ts';

const TELLING_FIELDS = ['description', 'pattern', 'query', 'url', 'skill', 'task_name', 'path', 'prompt', 'message'];

/** What a call is about, in one line: its command, its files, or the most telling field of its input. */
export function summaryOfCall(client: SessionClient, name: string, input: Json | undefined): string {
  if (input === undefined) return '';
  const tools = toolboxes[client];
  const files = tools.filesOf(name, input).map((file) => file.path);
  const fields = asObject(input) ?? {};
  const telling = TELLING_FIELDS.map((field) => asText(fields[field])).find(Boolean);
  return shortLine(
    tools.commandOf(name, input) ?? (files.length > 0 ? files.join(', ') : (telling ?? JSON.stringify(input))),
  );
}
