/** Wakes one waiter. A ring that nobody waits for is kept for the next wait, and `stopped` ends every wait. */
export function createBell(stopped: AbortSignal) {
  let rung = Promise.withResolvers<boolean>();
  const ring = (): void => rung.resolve(true);
  stopped.addEventListener('abort', ring);
  return {
    ring,
    /** Resolves to false when the time ran out first. */
    async wait(limitMs?: number): Promise<boolean> {
      const timer = limitMs === undefined ? undefined : setTimeout(rung.resolve, limitMs, false);
      const hasRung = await rung.promise;
      clearTimeout(timer);
      if (!stopped.aborted) rung = Promise.withResolvers();
      return hasRung;
    },
  };
}
