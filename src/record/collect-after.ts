const LARGE_TEXT_CHARACTERS = 2 * 1024 * 1024;

/**
 * Each step on a text leaves several times its size as garbage, and the collector lets that pile up over steps that
 * follow each other at once. For a large text this is most of the daemon's peak memory. Call it from a Worker only.
 */
export function collectAfter(characters: number): void {
  if (characters > LARGE_TEXT_CHARACTERS) Bun.gc(true);
}
