import type { Generated } from 'kysely';
import { Problem } from '../../model/problem.ts';
import type { Maybe } from '../../query/page.ts';
import type { Session } from '../../query/sessions.ts';
import { checkedId } from '../../record/normaliser.ts';
import type { Row } from '../../store/engine.ts';
import { projectIn } from '../../store/session-details.ts';
import type { Store } from '../../store/store.ts';
import { type Flag, flag } from '../../store/tables.ts';
import { unlessDamaged } from '../../store/unless-damaged.ts';
import { hashOfSecret, isInForce, newSecret, revoke } from './secrets.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    agent_access: { owner: number; enabled: Flag };
    grants: {
      id: Generated<number>;
      owner: number;
      name: string | null;
      hash: string;
      /** A grant has either this, or its project in `sealed`. */
      session_id: string | null;
      sealed: Uint8Array | null;
      created_at: number;
      expires_at: number;
      revoked_at: number | null;
    };
  }
}

/** Leave to read one thread, or one project's threads, for whoever holds its key. */
export type Grant = Row<'grants'> & { project: string | null };

const MAX_GRANT_DAYS = 30;
const DAY_MS = 24 * 60 * 60 * 1000;

const placeOf = (hash: string) => `grant ${hash}`;
const opened = ({ sealer }: Store, row: Row<'grants'>): Grant => ({
  ...row,
  project: unlessDamaged(() => row.sealed && sealer.openJson<string>(placeOf(row.hash), row.sealed)) ?? null,
});

export const covers = (grant: Grant, { row, details }: Session): boolean =>
  grant.owner === row.owner && (grant.session_id === row.id || grant.project === projectIn(details));

export async function hasAgentAccess({ db }: Store, owner: number): Promise<boolean> {
  const row = await db.selectFrom('agent_access').select('enabled').where('owner', '=', owner).executeTakeFirst();
  return row?.enabled === 1;
}

export const setAgentAccess = (store: Store, owner: number, enabled: boolean): Promise<void> =>
  store.transact((tx) => tx.put('agent_access', [{ owner, enabled: flag(enabled) }], ['owner']));

interface GrantRequest {
  sessionId?: Maybe<string>;
  project?: Maybe<string>;
  name?: Maybe<string>;
  expiresAt?: Maybe<number>;
}

/** The key is returned this once, and only its hash is kept. */
export async function issueGrant(
  store: Store,
  owner: number,
  request: GrantRequest,
): Promise<{ key: string; grant: Grant }> {
  const { sessionId, project, name } = request;
  if (!sessionId === !project)
    throw new Problem('invalid', 'A grant covers a session or a project. Name one of the two.');
  const now = Date.now();
  const latest = now + MAX_GRANT_DAYS * DAY_MS;
  const expiresAt = request.expiresAt ?? latest;
  if (expiresAt > latest) throw new Problem('invalid', `A key is valid for ${MAX_GRANT_DAYS} days at most.`);
  const key = newSecret();
  const hash = hashOfSecret(key);
  const values = {
    owner,
    name: name ? checkedId(name, 'The name') : null,
    hash,
    session_id: sessionId || null,
    sealed: project ? store.sealer.sealJson(placeOf(hash), project) : null,
    created_at: now,
    expires_at: expiresAt,
  };
  const row = await store.transact(({ db }) =>
    db.insertInto('grants').values(values).returningAll().executeTakeFirstOrThrow(),
  );
  return { key, grant: opened(store, row) };
}

/** Newest first, ended ones included. */
export async function listGrants(store: Store, owner: number): Promise<Grant[]> {
  const rows = await store.db
    .selectFrom('grants')
    .selectAll()
    .where('owner', '=', owner)
    .orderBy('id', 'desc')
    .execute();
  return rows.map((row) => opened(store, row));
}

export async function revokeGrant(store: Store, owner: number, id: number): Promise<Grant> {
  const row = await revoke(store, 'grants', owner, id);
  if (row) return opened(store, row);
  throw new Problem('not_found', `There is no grant ${id}. \`hookline access list\` shows them.`);
}

/** The grants of these keys that hold now. None does while its owner has agent access off. */
export async function grantsInForce(store: Store, keys: string[]): Promise<Grant[]> {
  const rows = await store.db
    .selectFrom('grants')
    .innerJoin('agent_access', 'agent_access.owner', 'grants.owner')
    .selectAll('grants')
    .where('hash', 'in', keys.map(hashOfSecret))
    .where('enabled', '=', 1)
    .orderBy('id')
    .execute();
  const grants = rows.filter(isInForce).map((row) => opened(store, row));
  // A damaged project reads as null, which to a filter means every project.
  return grants.filter(({ session_id, project }) => session_id !== null || project !== null);
}
