import { createCipheriv } from 'node:crypto';
import { subkey } from './sealer.ts';

const WORDS_PER_BLOCK = 4;

/**
 * Turns terms into the numbers that the index holds, which say nothing without the key and differ between owners.
 * Each term is one AES block, so AES serves as a keyed hash, and one call does a whole chunk with no cache.
 */
export function createTermBlinder(key: Uint8Array) {
  const cipher = createCipheriv('aes-256-ecb', subkey(key, 'search terms'), null).setAutoPadding(false);
  return (owner: number, some: ArrayLike<number>, more: number[] = []): Uint32Array => {
    const terms = new Int32Array(some.length + more.length);
    terms.set(some);
    terms.set(more, some.length);
    const blocks = new Int32Array(terms.length * WORDS_PER_BLOCK);
    for (let index = 0; index < terms.length; index++) {
      blocks[index * WORDS_PER_BLOCK] = terms[index] as number;
      blocks[index * WORDS_PER_BLOCK + 1] = owner;
    }
    const encrypted = cipher.update(new Uint8Array(blocks.buffer));
    const blinded = new Uint32Array(terms.length);
    for (let index = 0; index < terms.length; index++)
      blinded[index] = encrypted.readUInt32LE(index * WORDS_PER_BLOCK * 4);
    return blinded;
  };
}
