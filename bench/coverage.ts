/** Fails unless each of the product's entries is timed, so that a new one is not left out. */
export function requireCoverage(what: string, entries: Iterable<string>, timed: Iterable<string>): void {
  const missing = [...new Set(entries).difference(new Set(timed))];
  if (missing.length > 0) throw new Error(`These ${what} have no benchmark: ${missing.join(', ')}.`);
}
