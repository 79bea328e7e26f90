import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDER = join(import.meta.dir, '../fixtures/captures');
const CAPTURED_HOME = '/home/dev';

/** Sessions captured from the real clients. Given a home, paths in them are rewritten to lie there. */
export const captures = readdirSync(FOLDER).flatMap((client) =>
  readdirSync(join(FOLDER, client)).map((name) => {
    const folder = join(FOLDER, client, name);
    return {
      client,
      name,
      title: `${client}/${name}`,
      expected: JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')),
      /** The payloads, as text, in the order that they came. */
      hooks: (home = CAPTURED_HOME) =>
        readFileSync(join(folder, 'hooks.jsonl'), 'utf8').replaceAll(CAPTURED_HOME, home).trim().split('\n'),
      copyTranscriptsTo(home) {
        cpSync(join(folder, 'home'), home, { recursive: true });
        for (const file of new Bun.Glob('**').scanSync({ cwd: join(folder, 'home'), dot: true })) {
          writeFileSync(join(home, file), readFileSync(join(home, file), 'utf8').replaceAll(CAPTURED_HOME, home));
        }
      },
    };
  }),
);

export const captureNamed = (title) => captures.find((capture) => capture.title === title);
