import { timingSafeEqual } from 'node:crypto';
import type { SessionClient } from '../model/client.ts';
import { Problem } from '../model/problem.ts';
import { subkey } from '../privacy/sealer.ts';
import type { Viewer } from '../query/access.ts';
import { LOCAL_OWNER } from '../store/store.ts';
import { hashOfSecret } from './access/secrets.ts';
import { tokenInForce } from './access/tokens.ts';
import { signInOf } from './dashboard/sign-ins.ts';
import type { Services } from './services.ts';

/** The token of an agent or a bridge. */
export interface Agent {
  tokenId: number;
  client: SessionClient;
  /** When the token was made. */
  since: number;
}

/** Who sent a request. */
export interface Caller {
  viewer: Viewer;
  /** It is the user of this machine, so the paths and pids that it names may be looked at. */
  isLocal: boolean;
  /** Absent for a person. */
  agent?: Agent;
}

export const LOCAL_CALLER: Caller = { viewer: { owner: LOCAL_OWNER }, isLocal: true };

/** Derived, so that every daemon with the key knows it, and a new key ends it. */
export const ownerTokenOf = (masterKey: Uint8Array): string =>
  `hookline_${subkey(masterKey, 'owner token').toString('base64url')}`;

const hashed = (token: string) => Buffer.from(hashOfSecret(token));

export async function callerOfToken({ store, ownerToken }: Services, secret: string): Promise<Caller> {
  if (timingSafeEqual(hashed(secret), hashed(ownerToken))) return { ...LOCAL_CALLER, isLocal: !store.shared };
  const token = await tokenInForce(store, secret);
  if (!token) throw new Problem('unauthenticated', 'The token is not valid.');
  const { id, owner, kind, created_at } = token;
  const viewer = { owner };
  if (kind === 'user') return { viewer, isLocal: !store.shared && owner === LOCAL_OWNER };
  return { viewer, isLocal: false, agent: { tokenId: id, client: kind, since: created_at } };
}

/**
 * All that an agent's token can reach. Both routes keep it to its own sessions (`claimSession`), and neither can resume,
 * approve or grant. Every other route, GraphQL and any that is added later, is a person's.
 */
const AGENT_PATHS = new Set(['/mcp', '/hook']);

export const bearerIn = (request: Request): string | undefined =>
  /^Bearer +(\S+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];

export async function authenticate(services: Services, request: Request): Promise<Caller> {
  const secret = bearerIn(request) ?? (await signInOf(services.store, request))?.token;
  if (!secret)
    throw new Problem('unauthenticated', 'Send `Authorization: Bearer TOKEN`. `hookline token` prints the token.');
  const caller = await callerOfToken(services, secret);
  if (!caller.agent || AGENT_PATHS.has(new URL(request.url).pathname)) return caller;
  throw new Problem('forbidden', "An agent's token works only at /mcp and /hook. This needs the owner's token.");
}
