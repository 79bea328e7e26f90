import { toolboxes } from '../clients/toolboxes.ts';
import { asObject, asText, type Json, type JsonObject, objectsIn } from '../model/json.ts';
import type { Approval } from './approval.ts';

const marked = (mark: string, text: Json | undefined): string[] =>
  asText(text)
    ?.replace(/\n$/, '')
    .split('\n')
    .map((line) => mark + line) ?? [];

function headingOf(edit: JsonObject): string {
  if (edit.replace_all === true) return '@@ every occurrence @@';
  if (edit.content !== undefined) return '@@ the whole file @@';
  if (edit.notebook_path === undefined) return '@@';
  return `@@ ${asText(edit.edit_mode) ?? 'replace'} at cell ${asText(edit.cell_id) ?? 'one'} @@`;
}

/** What an edit would take out and put in, whole. Undefined for any other call. */
export function diffOf({
  client,
  tool = '',
  input,
  cwd,
}: Pick<Approval, 'client' | 'tool' | 'input' | 'cwd'>): string | undefined {
  const [file] = toolboxes[client].filesOf(tool, input, cwd);
  const fields = asObject(input);
  if (file?.access !== 'write' || !fields) return undefined;
  // A patch is a diff already.
  if (asText(fields.command)) return asText(fields.command);
  const hunks = (fields.edits ? objectsIn(fields.edits) : [fields]).flatMap((edit) => [
    headingOf(edit),
    ...marked('-', edit.old_string),
    ...marked('+', edit.new_string ?? edit.content ?? edit.new_source),
  ]);
  return [`--- ${file.path}`, `+++ ${file.path}`, ...hunks].join('\n');
}
