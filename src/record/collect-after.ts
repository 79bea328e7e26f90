const LARGE_TEXT_CHARACTERS = 2 * 1024 * 1024;

/** How much more text must pass before the last large one is surely out of use. */
let untilReleased = 0;

/**
 * Each step on a text leaves several times its size as garbage, and the collector lets that pile up over steps that
 * follow each other at once. For a large text this is most of the daemon's peak memory. Call it from a Worker only.
 */
export function collectAfter(characters: number): void {
  if (characters > LARGE_TEXT_CHARACTERS) untilReleased = LARGE_TEXT_CHARACTERS;
  else if (untilReleased <= 0) return;
  else untilReleased -= characters;
  // The collector sets its next limit by what is alive, so it runs once more when the text is not.
  if (characters > LARGE_TEXT_CHARACTERS || untilReleased <= 0) Bun.gc(true);
}
