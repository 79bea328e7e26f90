import { mkdtempSync } from 'node:fs';
import { basename, join } from 'node:path';

/** A new empty folder, removed when the run ends. */
export function scratchFolder() {
  const scratch = process.env.TMPDIR ?? '';
  if (!basename(scratch).startsWith('hl-'))
    throw new Error('Run tests with `npm test`, which gives them a throwaway home.');
  return mkdtempSync(join(scratch, 't'));
}

/** Waits for a condition, and returns its value. */
export async function until(condition, limitMs = 30_000) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await Bun.sleep(20)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Still false after ${limitMs} ms: ${condition}`);
}
