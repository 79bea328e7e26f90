// Runs before every test file. Hookline edits the clients' settings and reads their transcripts, so no test may see
// the real home or inherit a key: the environment is emptied, and HOME is a throwaway folder.
import { afterAll } from 'bun:test';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startEngine, stopEngine } from './engine.ts';

const KEPT = /^(PATH|CI|HOOKLINE_TEST_.*)$/;
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'hl-')));

/** How npm reaches the registry from here. Only the tests that run npm pass it on, and only to npm. */
export const npmSettings = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    /^(npm_config_(userconfig|globalconfig|registry|cache)|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i.test(name),
  ),
);

for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
process.env.HOME = join(scratch, 'home');
process.env.TMPDIR = scratch;
mkdirSync(process.env.HOME);

await startEngine();

afterAll(async () => {
  await stopEngine();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});
