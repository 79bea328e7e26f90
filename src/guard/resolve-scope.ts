import { isAbsolute } from 'node:path';
import { Problem } from '../model/problem.ts';
import { inSight, type Scope as QueryScope } from '../query/access.ts';
import type { Maybe } from '../query/page.ts';
import { requireSession, sessionsBySid } from '../query/sessions.ts';
import { columnText } from '../store/merge/batch.ts';
import type { Scope } from './controls.ts';
import { callerOf } from './halter.ts';

export interface NamedScope {
  sessionId?: Maybe<string>;
  agentId?: Maybe<string>;
  project?: Maybe<string>;
  all?: Maybe<boolean>;
}

async function agentScope(
  query: QueryScope,
  name: string,
  sid: number | undefined,
): Promise<{ owner: number; scope: Scope }> {
  const piece = columnText(name);
  let rows = query.store.db.selectFrom('agents').select(['id', 'session']).where(inSight(query.viewer));
  if (sid !== undefined) rows = rows.where('session', '=', sid);
  const agents = await rows.execute();
  const exact = agents.filter(({ id }) => id === piece);
  const [agent, other] =
    exact.length > 0 ? exact : agents.filter(({ id }) => piece && (id.startsWith(piece) || id.endsWith(piece)));
  const [session] = agent ? await sessionsBySid(query, [agent.session]) : [];
  if (!agent || !session)
    throw new Problem('not_found', `No subagent has an id that is, starts with or ends with "${piece}".`);
  if (other)
    throw new Problem('invalid', `"${piece}" fits several subagents. Give more of the id, or name the session too.`);
  return { owner: session.row.owner, scope: { kind: 'agent', agentId: agent.id, ...callerOf(session) } };
}

/** What a person named, and whose it is. A project or everything means the viewer's own. */
export async function resolveScope(
  query: QueryScope,
  { sessionId, agentId, project, all }: NamedScope,
): Promise<{ owner: number; scope: Scope }> {
  if ([sessionId ?? agentId, project, all || null].filter((given) => given != null).length !== 1)
    throw new Problem('invalid', 'Name one scope: a session, a subagent, a project, or all.');
  const session = sessionId == null ? undefined : await requireSession(query, sessionId);
  if (agentId != null) return agentScope(query, agentId, session?.row.sid);
  if (session) return { owner: session.row.owner, scope: { kind: 'session', ...callerOf(session) } };
  if (project != null && !isAbsolute(project))
    throw new Problem('invalid', "A project is named by its folder's absolute path.");
  const scope: Scope =
    project == null ? { kind: 'all' } : { kind: 'project', project: project.replace(/(?<=.)\/+$/, '') };
  return { owner: query.viewer.owner, scope };
}
