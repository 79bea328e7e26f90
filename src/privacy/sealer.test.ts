import { expect, test } from 'bun:test';
import { randomBytes } from 'node:crypto';
import { createSealer } from './sealer.ts';

const sealer = createSealer(randomBytes(32));

test('sealed bytes open only with their key, in their place, unchanged', () => {
  const sealed = sealer.sealJson('row 1', { text: 'plain words' });
  expect(sealed.includes('plain words')).toBe(false);
  expect(sealer.openJson('row 1', sealed)).toEqual({ text: 'plain words' });
  expect(() => sealer.open('row 2', sealed)).toThrow();
  expect(() => createSealer(randomBytes(32)).open('row 1', sealed)).toThrow();
  sealed[14] ^= 1;
  expect(() => sealer.open('row 1', sealed)).toThrow();
});

test('a fingerprint is a safe integer that depends on the key', () => {
  expect(Number.isSafeInteger(sealer.fingerprint('/a'))).toBe(true);
  expect(sealer.fingerprint('/a')).toBe(sealer.fingerprint('/a'));
  expect(sealer.fingerprint('/a')).not.toBe(createSealer(randomBytes(32)).fingerprint('/a'));
});
