import type { SessionClient } from '../../model/client.ts';
import type { ItemMeta } from '../../model/item.ts';
import { sessionsById } from '../../query/sessions.ts';
import { type Capture, captureOf, startIn } from '../../record/policy.ts';
import { projectIn } from '../../store/session-details.ts';
import { claimSession } from '../access/session-claims.ts';
import type { ToolCall } from './connection.ts';

/** A session that the caller may write to. */
export interface Destination {
  sessionId: string;
  client: SessionClient;
  /** The store has it already. */
  sid?: number;
  project?: string;
  capture: Capture;
  meta: ItemMeta;
}

/** Claims the session. `cwd` is looked at for the privacy settings, and is not kept. */
export async function destinationOf(
  call: ToolCall,
  sessionId: string,
  client: SessionClient,
  cwd?: string,
): Promise<Destination> {
  const { services, caller, folder } = call;
  const { intake } = services;
  const projectAt = (path: string) => intake.redactor().text(caller.isLocal ? intake.projectOf(path) : path);
  const [session] = await sessionsById(call, [sessionId]);
  const known = session && projectIn(session.details);
  const project = known ?? (folder && projectAt(folder));
  const start = startIn(session?.details) ?? { project: cwd && projectAt(cwd), folder: cwd };
  const capture = captureOf(services.config(), { project, folder }, start);
  // A claim would be a trace of an excluded session.
  if (session || capture !== 'none') await claimSession(services, caller, sessionId);
  return {
    sessionId,
    client: session?.row.client ?? client,
    sid: session?.row.sid,
    project,
    capture,
    meta: { project: known ? undefined : project, isPartial: true },
  };
}
