import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export const subkey = (key: Uint8Array, purpose: string): Buffer =>
  new Bun.CryptoHasher('sha256', key).update(`hookline ${purpose}`).digest();

/** AES-256-GCM. `place` names where the bytes belong: moved to another row or block, they no longer open. */
export function createSealer(key: Uint8Array) {
  const cipherKey = subkey(key, 'seal');
  const hasher = new Bun.CryptoHasher('sha256', subkey(key, 'fingerprint'));

  function seal(place: string, plain: Uint8Array): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', cipherKey, nonce).setAAD(Buffer.from(place));
    return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
  }

  /** Throws when the key, the place or any byte is wrong. */
  function open(place: string, sealed: Uint8Array): Buffer {
    const nonce = sealed.subarray(0, NONCE_BYTES);
    const decipher = createDecipheriv('aes-256-gcm', cipherKey, nonce, { authTagLength: TAG_BYTES });
    decipher.setAAD(Buffer.from(place)).setAuthTag(sealed.subarray(-TAG_BYTES));
    const plain = decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
    decipher.final();
    return plain;
  }

  return {
    seal,
    open,
    sealJson: (place: string, value: unknown): Buffer => seal(place, Buffer.from(JSON.stringify(value))),
    openJson: <Value>(place: string, sealed: Uint8Array): Value => JSON.parse(open(place, sealed).toString()),
    /** A 53-bit keyed hash: rows can be found by a text that they do not reveal. */
    fingerprint(text: string): number {
      const digest = hasher.copy().update(text).digest();
      return (digest.readUInt32BE(0) >>> 11) * 2 ** 32 + digest.readUInt32BE(4);
    },
  };
}
export type Sealer = ReturnType<typeof createSealer>;
