import { setImmediate as nextTurn } from 'node:timers/promises';
import { partsOf } from '../clients/parts.ts';
import { asObject, asText } from '../model/json.ts';
import { Problem } from '../model/problem.ts';
import { inSight, readContent, type Scope } from '../query/access.ts';
import type { Session } from '../query/sessions.ts';

/** Hooks are answered between such steps. */
const CALLS_PER_STEP = 40;

/** A session's own calls as rules would see them, newest first. */
export async function* callsOf(scope: Scope, { row, details }: Session) {
  const { db } = scope.store;
  const query = db
    .selectFrom('calls')
    .select(['id', 'name', 'at', 'input_seq'])
    .where(inSight(scope.viewer))
    .where('session', '=', row.sid);
  const calls = await query.where('counted', '=', 1).orderBy('at', 'desc').execute();
  for (let start = 0; start < calls.length; start += CALLS_PER_STEP) {
    const step = calls.slice(start, start + CALLS_PER_STEP);
    const refs = step.map(({ input_seq: seq }) =>
      seq === null ? undefined : { owner: row.owner, session: row.sid, seq },
    );
    const items = await readContent(scope, refs);
    for (const [index, { id, name, at }] of step.entries()) {
      const found = items[index];
      const item = found instanceof Problem ? undefined : found;
      const cwd = (item && asText(asObject(JSON.parse(item.body))?.cwd)) ?? details.cwd?.[1];
      const input =
        item && partsOf(row.client, item).find((part) => part.role === 'tool_call' && part.callId === id)?.content;
      if (name) yield { callId: id, tool: name, at, cwd, input };
    }
    await nextTurn();
  }
}
