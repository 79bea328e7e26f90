import { randomBytes } from 'node:crypto';

const SECRET_BYTES = 32;

/** Tokens and keys have one shape, which the redactor knows. */
export const newSecret = (): string => `hookline_${randomBytes(SECRET_BYTES).toString('base64url')}`;

/** A secret is 256 random bits, so a fast hash without salt is enough. */
export const hashOfSecret = (secret: string): string => Bun.CryptoHasher.hash('sha256', secret, 'hex');
