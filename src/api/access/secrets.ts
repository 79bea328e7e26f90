// What tokens and the keys of grants have in common.
import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import type { Row } from '../../store/engine.ts';
import type { Store } from '../../store/store.ts';

const SECRET_BYTES = 32;

/** Both have one shape, which the redactor knows. */
export const newSecret = (): string => `hookline_${randomBytes(SECRET_BYTES).toString('base64url')}`;

/** A secret is 256 random bits, so a fast hash without salt is enough. */
export const hashOfSecret = (secret: string): string => Bun.CryptoHasher.hash('sha256', secret, 'hex');

export const isInForce = (row: { expires_at: number | null; revoked_at: number | null }): boolean =>
  row.revoked_at === null && (row.expires_at ?? Infinity) > Date.now();

/** Undefined when the owner has no such row. A second revocation keeps the time of the first. */
export async function revoke<Table extends 'tokens' | 'grants'>(store: Store, table: Table, owner: number, id: number) {
  const update = sql<Row<Table>>`update ${sql.table(table)} set revoked_at = coalesce(revoked_at, ${Date.now()})
    where owner = ${owner} and id = ${id} returning *`;
  return (await store.transact(({ db }) => update.execute(db))).rows[0];
}
