import { sql } from 'kysely';
import { digestOf } from '../../model/fact.ts';
import { Problem } from '../../model/problem.ts';
import { searchableParts } from '../../store/searchable-parts.ts';
import type { HookRow } from '../../store/tables.ts';
import { readContent, type Scope } from '../access.ts';
import { hooksById } from '../hooks.ts';
import type { SearchHit } from './hits.ts';

const MESSAGE_EVENTS = ['UserPromptSubmit', 'Stop', 'SubagentStop'];
const REPORTED_BY_HOOK = 1;
const NEAREST_HOOKS = 8;

/** When the transcript reported a message first, the hook with the same text is among those nearest to it in time. */
async function twinHook(
  scope: Scope,
  { session: { row }, at, role, message }: SearchHit,
): Promise<HookRow | undefined> {
  if (!message || !(message.sources & REPORTED_BY_HOOK)) return;
  const hooks = await scope.store.db
    .selectFrom('hooks')
    .selectAll()
    .where('session', '=', row.sid)
    .where('event', 'in', MESSAGE_EVENTS)
    .orderBy(sql`abs(stamp - ${Math.round(at * 1000)})`)
    .limit(NEAREST_HOOKS)
    .execute();
  const items = await readContent(scope, hooks);
  return hooks.find(({ seq }, index) => {
    const item = items[index];
    const parts = item && !(item instanceof Problem) ? searchableParts(row.client, { seq, item }) : [];
    return parts.some((part) => part.role === role && digestOf(part.text) === message.digest);
  });
}

export async function hooksOfHits(scope: Scope, hits: readonly SearchHit[]): Promise<(HookRow | undefined)[]> {
  const hooks = await hooksById(
    scope,
    hits.map((hit) => hit.hookId ?? ''),
  );
  return Promise.all(hits.map((hit, index) => hooks[index] ?? twinHook(scope, hit)));
}

/** Each hit's line in its session's Chat. */
export async function sequencesOfHits({ store }: Scope, hits: readonly SearchHit[]): Promise<(number | undefined)[]> {
  const ofCalls = hits.flatMap(({ session, call }) => (call ? [{ sid: session.row.sid, key: call.key }] : []));
  const query = store.db
    .selectFrom('messages')
    .select(['session', 'call_key', 'role', 'sequence'])
    .where(
      'session',
      'in',
      ofCalls.map(({ sid }) => sid),
    )
    .where(
      'call_key',
      'in',
      ofCalls.map(({ key }) => key),
    );
  const rows = ofCalls.length > 0 ? await query.execute() : [];
  const lines = new Map(rows.map((line) => [`${line.session} ${line.call_key} ${line.role}`, line.sequence]));
  return hits.map(
    ({ session, call, role, message }) => message?.sequence ?? lines.get(`${session.row.sid} ${call?.key} ${role}`),
  );
}
