import { MCP_ITEM_PREFIX } from '../model/mcp-dialect.ts';
import type { Store } from '../store/store.ts';

/** Whether an MCP tool stored a note in the session, or its latest hook. */
export async function cameOverMcp({ db }: Store, sid: number): Promise<boolean> {
  const notes = db.selectFrom('named_items').select('seq').where('session', '=', sid).where('kind', '=', 'note');
  const hooks = db.selectFrom('hooks').select('id').where('session', '=', sid);
  const [note, hook] = await Promise.all([
    notes.where('name', 'like', `${MCP_ITEM_PREFIX}%`).limit(1).executeTakeFirst(),
    hooks.orderBy('stamp', 'desc').limit(1).executeTakeFirst(),
  ]);
  return note !== undefined || hook?.id.startsWith(MCP_ITEM_PREFIX) === true;
}
