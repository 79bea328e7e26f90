/**
 * A sign-in link and the dashboard's cookie are random secrets that stand for a bearer token. The token is checked on
 * every request as if it had been sent, so they end when it does. A row holds the secret's hash, and the token sealed
 * under the secret: any replica can honour it, and the store alone reveals neither.
 *
 * Browsers send a cookie to every port of its host, so a cookie's token is sealed under the page's key as well. The
 * page keeps that key in its own origin's storage, which no other port can read, and sends it as a header.
 */
import { randomBytes } from 'node:crypto';
import { parse } from 'hono/utils/cookie';
import { createSealer } from '../../privacy/sealer.ts';
import type { Store } from '../../store/store.ts';
import { unlessDamaged } from '../../store/unless-damaged.ts';
import { hashOfSecret } from '../access/secrets.ts';

export const LIFETIME_SECONDS = { link: 15 * 60, cookie: 30 * 24 * 3600 };
export const PAGE_KEY_HEADER = 'x-hookline-page-key';
type Kind = keyof typeof LIFETIME_SECONDS;

declare module '../../store/tables.ts' {
  interface Tables {
    sign_ins: { hash: string; owner: number; kind: Kind; expires_at: number; sealed: Uint8Array };
  }
}

const sealerOf = (secret: string, pageKey = '') => createSealer(Buffer.from(secret + pageKey));

export async function issueSecret(
  store: Store,
  kind: Kind,
  { owner, token, pageKey }: { owner: number; token: string; pageKey?: string },
): Promise<string> {
  const secret = randomBytes(24).toString('base64url');
  const sealed = sealerOf(secret, pageKey).sealJson(kind, token);
  const expires_at = Date.now() + LIFETIME_SECONDS[kind] * 1000;
  await store.transact(async (tx) => {
    await tx.db.deleteFrom('sign_ins').where('expires_at', '<', Date.now()).execute();
    await tx.put('sign_ins', [{ hash: hashOfSecret(secret), owner, kind, expires_at, sealed }]);
  });
  return secret;
}

/** Of two calls at once, one gets the row. */
export const endSecret = (store: Store, kind: Kind, secret: string) =>
  store.transact(({ db }) =>
    db
      .deleteFrom('sign_ins')
      .where('hash', '=', hashOfSecret(secret))
      .where('kind', '=', kind)
      .returningAll()
      .executeTakeFirst(),
  );

/** Ends a link, and returns the token that it stood for. */
export async function spendLink(store: Store, secret: string): Promise<string | undefined> {
  const row = await endSecret(store, 'link', secret);
  return row && row.expires_at > Date.now() ? sealerOf(secret).openJson<string>('link', row.sealed) : undefined;
}

/** By port, so that a demo beside the real daemon does not replace its cookie. */
export const cookieNameFor = (request: Request): string =>
  `hookline${/:(\d+)$/.exec(request.headers.get('host') ?? '')?.[1] ?? ''}`;

export const pageKeyIn = (request: Request): string | undefined =>
  /^[\w-]{32,128}$/.exec(request.headers.get(PAGE_KEY_HEADER) ?? '')?.[0];

/** The sign-in that a request's cookie names. It has a `token` only if the request has its page's key too. */
export async function signInOf(
  { db }: Store,
  request: Request,
): Promise<{ secret: string; token?: string } | undefined> {
  const secret = parse(request.headers.get('cookie') ?? '')[cookieNameFor(request)];
  if (!secret) return undefined;
  const row = await db
    .selectFrom('sign_ins')
    .select('sealed')
    .where('hash', '=', hashOfSecret(secret))
    .where('kind', '=', 'cookie')
    .where('expires_at', '>', Date.now())
    .executeTakeFirst();
  const pageKey = pageKeyIn(request);
  const open = (sealed: Uint8Array) => sealerOf(secret, pageKey).openJson<string>('cookie', sealed);
  return row && { secret, token: pageKey && unlessDamaged(() => open(row.sealed)) };
}
