import { type Stats, statSync } from 'node:fs';

export type Stat = (path: string) => Stats | undefined;

export const statNow: Stat = (path) => statSync(path, { throwIfNoEntry: false });

const known = new Map<string, Stats | undefined>();

/** Hooks that arrive together each look at the same few settings files, several times. One look serves them all. */
export const statThisTurn: Stat = (path) => {
  if (known.size === 0) setImmediate(() => known.clear());
  return known.getOrInsertComputed(path, statNow);
};
