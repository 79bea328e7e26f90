import type { Generated } from 'kysely';
import type { SessionClient } from '../../model/client.ts';
import { Problem } from '../../model/problem.ts';
import { checkedId } from '../../record/normaliser.ts';
import type { Row } from '../../store/engine.ts';
import type { Store } from '../../store/store.ts';
import { hashOfSecret, isInForce, newSecret, revoke } from './secrets.ts';

/** A `user` token acts as its owner. A client's token is an agent's, and can do far less. */
export type TokenKind = 'user' | SessionClient;

declare module '../../store/tables.ts' {
  interface Tables {
    tokens: {
      id: Generated<number>;
      owner: number;
      kind: TokenKind;
      name: string | null;
      hash: string;
      created_at: number;
      expires_at: number | null;
      revoked_at: number | null;
    };
  }
}
export type Token = Row<'tokens'>;

/** The secret is returned this once, and only its hash is kept. */
export async function issueToken(
  store: Store,
  owner: number,
  { kind, name, expiresAt }: { kind: TokenKind; name?: string | null; expiresAt?: number },
): Promise<{ secret: string; token: Token }> {
  const secret = newSecret();
  const values = {
    owner,
    kind,
    name: name ? checkedId(name, 'The name') : null,
    hash: hashOfSecret(secret),
    created_at: Date.now(),
    expires_at: expiresAt ?? null,
  };
  const token = await store.transact(({ db }) =>
    db.insertInto('tokens').values(values).returningAll().executeTakeFirstOrThrow(),
  );
  return { secret, token };
}

/** Read anew for every request, so that a revocation holds at once on every replica. */
export async function tokenInForce({ db }: Store, secret: string): Promise<Token | undefined> {
  const token = await db.selectFrom('tokens').selectAll().where('hash', '=', hashOfSecret(secret)).executeTakeFirst();
  return token && isInForce(token) ? token : undefined;
}

export async function listTokens({ db }: Store, owner: number): Promise<Token[]> {
  return (await db.selectFrom('tokens').selectAll().where('owner', '=', owner).orderBy('id').execute()).filter(
    isInForce,
  );
}

export async function revokeToken(store: Store, owner: number, id: number): Promise<Token> {
  const token = await revoke(store, 'tokens', owner, id);
  if (token) return token;
  throw new Problem('not_found', `There is no token ${id}. \`hookline token list\` shows them.`);
}
