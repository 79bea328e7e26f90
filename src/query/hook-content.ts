import { basename } from 'node:path';
import type { Payload } from '../clients/catalogues.ts';
import { toolboxes } from '../clients/toolboxes.ts';
import type { Item } from '../model/item.ts';
import { asText } from '../model/json.ts';
import type { Problem } from '../model/problem.ts';
import type { HookRow } from '../store/tables.ts';
import { type ContentRef, readContent, type Scope } from './access.ts';
import { hooksOfSessions } from './hooks.ts';
import { sessionsBySid } from './sessions.ts';

export interface HookContent {
  item: Item;
  payload: Payload;
}

export async function contentOfHooks(
  scope: Scope,
  hooks: readonly HookRow[],
): Promise<(HookContent | Problem | undefined)[]> {
  const items = await readContent(scope, hooks);
  return items.map((item) =>
    item === undefined || item instanceof Error ? item : { item, payload: JSON.parse(item.body) },
  );
}

export interface FileRef {
  owner: number;
  session: number;
  name: string;
}

/** The text of archived large-output files. */
export async function outputFiles(
  scope: Scope,
  files: readonly (FileRef | undefined)[],
): Promise<(string | undefined)[]> {
  const wanted = files.filter((file) => file !== undefined);
  if (wanted.length === 0) return files.map(() => undefined);
  const rows = await scope.store.db
    .selectFrom('named_items')
    .selectAll()
    .where('session', 'in', [...new Set(wanted.map((file) => file.session))])
    .where('kind', '=', 'file')
    .where(
      'name',
      'in',
      wanted.map((file) => file.name),
    )
    .execute();
  const refs = new Map<string, ContentRef>(rows.map((row) => [`${row.session} ${row.name}`, row]));
  const items = await readContent(
    scope,
    files.map((file) => file && refs.get(`${file.session} ${file.name}`)),
  );
  return items.map((item) => (item instanceof Error ? undefined : item?.body));
}

/** For each hook, the file that holds its whole result, if there is one. The call knows it when the payload does not. */
export async function fullOutputOfHooks(scope: Scope, hooks: readonly (HookContent & { hook: HookRow })[]) {
  const sids = hooks.map(({ hook }) => hook.session);
  const sessions = await sessionsBySid(scope, sids);
  const calls = await scope.store.db
    .selectFrom('calls')
    .select(['session', 'key', 'output_file'])
    .where('session', 'in', [...new Set(sids)])
    .where(
      'key',
      'in',
      hooks.map(({ hook }) => hook.call_key ?? 0),
    )
    .execute();
  const fileOfCall = new Map(calls.map((call) => [`${call.session} ${call.key}`, call.output_file]));
  const files = hooks.map(({ hook, payload }, index) => {
    const path = toolboxes[sessions[index]?.row.client ?? 'bridge'].outputFileOf(payload.tool_response);
    const name = path ? basename(path) : fileOfCall.get(`${hook.session} ${hook.call_key}`);
    return name ? { owner: hook.owner, session: hook.session, name } : undefined;
  });
  return outputFiles(scope, files);
}

export interface DisplayedMessage {
  id: string;
  turnId?: string;
  at: number;
  text: string;
  /** Its last piece has come, and none before it is missing. */
  isComplete: boolean;
}

const MAX_DISPLAY_PIECES = 20_000;

function joinPieces(pieces: HookContent[]): DisplayedMessage[] {
  const byMessage = Map.groupBy(pieces, ({ payload, item }) => asText(payload.message_id) ?? item.name);
  return [...byMessage].map(([id, group]) => {
    // Hooks race, so the pieces' own index gives the order. One that came twice counts once.
    const byIndex = new Map(group.map(({ payload }) => [Number(payload.index) || 0, payload]));
    const ordered = [...byIndex].sort(([a], [b]) => a - b);
    const [lastIndex, last] = ordered.at(-1) ?? [];
    return {
      id,
      turnId: asText(last?.turn_id),
      at: group[0]?.item.at ?? 0,
      text: ordered.map(([, payload]) => asText(payload.delta) ?? '').join(''),
      isComplete: last?.final === true && lastIndex === ordered.length - 1,
    };
  });
}

/** What MessageDisplay showed in pieces, joined into messages, oldest first. */
export async function displayedMessagesOf(scope: Scope, sids: readonly number[]): Promise<DisplayedMessage[][]> {
  const hooks = await hooksOfSessions(scope, sids, { limit: MAX_DISPLAY_PIECES, offset: 0 }, 'MessageDisplay');
  const contents = await Promise.all(hooks.map((pieces) => contentOfHooks(scope, pieces)));
  return contents.map((pieces) =>
    joinPieces(pieces.filter((piece): piece is HookContent => !!piece && 'payload' in piece)),
  );
}
