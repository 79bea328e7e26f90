/**
 * A session belongs to the first credential that names it. Only tokens leave a claim: a session without one is the
 * owner's own, so installed hooks and imports pay nothing for this, and are never refused. A revoked token's sessions
 * fall back to the owner.
 */
import { Problem } from '../../model/problem.ts';
import { cameOverMcp } from '../../query/came-over-mcp.ts';
import type { Store } from '../../store/store.ts';
import type { Agent, Caller } from '../credentials.ts';
import type { Services } from '../services.ts';
import { isInForce } from './secrets.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    session_claims: { owner: number; session_id: string; credential: number };
  }
}

/** A client starts its transcript a moment before its first hook, and the follower may be the faster of the two. */
const TRANSCRIPT_LEAD_MS = 60_000;

/** The same words whether the thread is someone else's or does not exist. */
export const notYourThread = (): Problem =>
  new Problem('forbidden', 'This connection has no thread with that id, and may not use it.');

/** The id of the token in force that holds the session. */
async function holderOf({ db }: Store, owner: number, sessionId: string): Promise<number | undefined> {
  const token = await db
    .selectFrom('session_claims')
    .innerJoin('tokens', 'tokens.id', 'session_claims.credential')
    .select(['tokens.id', 'tokens.expires_at', 'tokens.revoked_at'])
    .where('session_claims.owner', '=', owner)
    .where('session_id', '=', sessionId)
    .executeTakeFirst();
  return token && isInForce(token) ? token.id : undefined;
}

export const holdsSession = async (store: Store, { viewer, agent }: Caller, sessionId: string): Promise<boolean> =>
  (await holderOf(store, viewer.owner, sessionId)) === agent?.tokenId;

async function isUnnamed({ store, intake }: Services, owner: number, agent: Agent, sessionId: string) {
  await intake.settled();
  const session = await store.db
    .selectFrom('sessions')
    .select(['sid', 'client', 'first_at', 'hook_count'])
    .where('owner', '=', owner)
    .where('id', '=', sessionId)
    .executeTakeFirst();
  if (!session) return true;
  const isNew = session.first_at > Math.max(agent.since, Date.now() - TRANSCRIPT_LEAD_MS);
  return (
    isNew && session.client === agent.client && session.hook_count === 0 && !(await cameOverMcp(store, session.sid))
  );
}

/** Before a caller writes to a session. Throws unless the session is the caller's, or new and now becomes so. */
export async function claimSession(services: Services, caller: Caller, sessionId: string): Promise<void> {
  const { store } = services;
  const { agent, viewer } = caller;
  // It would be stored under its redacted form, which no claim protects.
  if (services.intake.redactor().text(sessionId) !== sessionId)
    throw new Problem('invalid', 'The session id looks like a secret.');
  if (await holdsSession(store, caller, sessionId)) return;
  if (agent && (await isUnnamed(services, viewer.owner, agent, sessionId))) {
    await store.transact(({ db }) =>
      db
        .insertInto('session_claims')
        .values({ owner: viewer.owner, session_id: sessionId, credential: agent.tokenId })
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    );
  }
  // Asked again, since another request may have claimed it meanwhile, with this token or another.
  if (!(await holdsSession(store, caller, sessionId))) throw notYourThread();
}
