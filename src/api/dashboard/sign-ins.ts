/**
 * A sign-in link and the dashboard's cookie are random secrets that stand for a bearer token. The token is checked on
 * every request as if it had been sent, so they end when it does. A row holds the secret's hash, and the token sealed
 * under the secret: any replica can honour it, and the store alone reveals neither.
 */
import { randomBytes } from 'node:crypto';
import { parse } from 'hono/utils/cookie';
import { createSealer } from '../../privacy/sealer.ts';
import type { Store } from '../../store/store.ts';

export const LIFETIME_SECONDS = { link: 15 * 60, cookie: 30 * 24 * 3600 };
type Kind = keyof typeof LIFETIME_SECONDS;

declare module '../../store/tables.ts' {
  interface Tables {
    sign_ins: { hash: string; owner: number; kind: Kind; expires_at: number; sealed: Uint8Array };
  }
}

const hashOf = (secret: string) => Bun.CryptoHasher.hash('sha256', secret, 'base64url');
const sealerOf = (secret: string) => createSealer(Buffer.from(secret));

export async function issueSecret(store: Store, kind: Kind, owner: number, token: string): Promise<string> {
  const secret = randomBytes(24).toString('base64url');
  const sealed = sealerOf(secret).sealJson(kind, token);
  const expires_at = Date.now() + LIFETIME_SECONDS[kind] * 1000;
  await store.transact(async (tx) => {
    await tx.db.deleteFrom('sign_ins').where('expires_at', '<', Date.now()).execute();
    await tx.put('sign_ins', [{ hash: hashOf(secret), owner, kind, expires_at, sealed }]);
  });
  return secret;
}

const tokenIn = (row: { expires_at: number; sealed: Uint8Array } | undefined, kind: Kind, secret: string) =>
  row && row.expires_at > Date.now() ? sealerOf(secret).openJson<string>(kind, row.sealed) : undefined;

/** Ends a secret, and returns the token that it stood for. Of two calls at once, one gets it. */
export async function spendSecret(store: Store, kind: Kind, secret: string): Promise<string | undefined> {
  const row = await store.transact(({ db }) =>
    db
      .deleteFrom('sign_ins')
      .where('hash', '=', hashOf(secret))
      .where('kind', '=', kind)
      .returningAll()
      .executeTakeFirst(),
  );
  return tokenIn(row, kind, secret);
}

/** Browsers share cookies between the ports of a host, and a demo may run beside the real daemon. */
export const cookieNameFor = (request: Request): string =>
  `hookline${/:(\d+)$/.exec(request.headers.get('host') ?? '')?.[1] ?? ''}`;

export const cookieIn = (request: Request): string | undefined =>
  parse(request.headers.get('cookie') ?? '')[cookieNameFor(request)];

export async function tokenBehindCookie({ db }: Store, request: Request): Promise<string | undefined> {
  const secret = cookieIn(request);
  // To SameSite, a page on another port of this host is the same site.
  if (!secret || /-site$/.test(request.headers.get('sec-fetch-site') ?? '')) return undefined;
  const rows = db.selectFrom('sign_ins').selectAll().where('hash', '=', hashOf(secret)).where('kind', '=', 'cookie');
  return tokenIn(await rows.executeTakeFirst(), 'cookie', secret);
}
