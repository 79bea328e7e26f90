/** Quantiles of a size, as [share, value] from 0 to 1. */
export type Spread = [number, number][];

const BASE62 = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

/** Seeded, so that a run can be repeated. The generator is sfc32. */
export function createRandom(seed: string) {
  let [a = 0, b = 0, c = 0, d = 0] = new Uint32Array(Uint8Array.from(Bun.CryptoHasher.hash('md5', seed)).buffer);

  function next(): number {
    const sum = (a + b + d++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + sum) | 0;
    return (sum >>> 0) / 2 ** 32;
  }
  const below = (limit: number) => Math.floor(next() * limit);
  const letters = (length: number, alphabet = BASE62) =>
    Array.from({ length }, () => alphabet[below(alphabet.length)]).join('');
  const hex = (length: number) => letters(length, '0123456789abcdef');

  return {
    next,
    below,
    letters,
    uuid: () => `${hex(8)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`,
    pick: <Value>(values: readonly Value[]) => values[below(values.length)] as Value,
    /** Between two quantiles the logarithm is interpolated, leaning to the lower one as real sizes do. */
    size(spread: Spread): number {
      const share = next();
      const index = spread.findIndex(([upTo]) => upTo > share);
      const [[lowShare, low] = [0, 1], [highShare, high] = [1, 1]] = [spread[index - 1], spread[index]];
      const position = (share - lowShare) / (highShare - lowShare);
      return Math.round(low * (high / low) ** (highShare === 1 ? position ** 3 : position));
    },
  };
}
export type Random = ReturnType<typeof createRandom>;
