import { timingSafeEqual } from 'node:crypto';
import { Problem } from '../model/problem.ts';
import { subkey } from '../privacy/sealer.ts';
import type { Viewer } from '../query/access.ts';
import { LOCAL_OWNER } from '../store/store.ts';
import type { Services } from './services.ts';

/** Who sent a request. */
export interface Caller {
  viewer: Viewer;
  /** It is the user of this machine, so the paths and pids that it names may be looked at. */
  isLocal: boolean;
}

export const LOCAL_CALLER: Caller = { viewer: { owner: LOCAL_OWNER }, isLocal: true };

/** Derived, so that every daemon with the key knows it, and a new key ends it. */
export const ownerTokenOf = (masterKey: Uint8Array): string =>
  `hookline_${subkey(masterKey, 'owner token').toString('base64url')}`;

const hashed = (token: string) => Bun.CryptoHasher.hash('sha256', token);

export async function authenticate(services: Services, request: Request): Promise<Caller> {
  const token = /^Bearer +(\S+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];
  if (!token)
    throw new Problem('unauthenticated', 'Send `Authorization: Bearer TOKEN`. `hookline token` prints the token.');
  if (timingSafeEqual(hashed(token), hashed(services.ownerToken)))
    return { ...LOCAL_CALLER, isLocal: !services.store.shared };
  throw new Problem('unauthenticated', 'The token is not valid.');
}
