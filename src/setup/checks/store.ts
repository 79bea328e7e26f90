import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../../home/home.ts';
import { waitingFiles } from '../../record/queue.ts';
import { type Check, ok, problem, type Verdict, warning } from '../check.ts';

interface Findings {
  storeDamage: { kind: keyof typeof FIXES; message: string }[];
  isWipeDue: boolean;
}

const FIXES = {
  FILE: 'Put a backup in its place with `hookline restore FILE`.',
  SESSION: 'Run `hookline rebuild`, which derives it from the archive again.',
  BLOCK: 'Only its own items are unreadable. Restore a backup, or remove the session with `hookline forget`.',
};

function* keptAside(home: Home): Generator<Verdict> {
  const { length } = waitingFiles(home.damaged);
  if (length > 0) {
    yield warning(
      `Queued files that were damaged or refused, and so not stored: ${length}, in ${home.damaged}.`,
      `The log names each cause. To try them again, move them to ${home.queue}; else delete them.`,
    );
  }
  for (const name of existsSync(home.root) ? readdirSync(home.root) : []) {
    if (!/^replaced-\d+\.db$/.test(name)) continue;
    const message = `${join(home.root, name)} is a store that \`restore\` replaced. \`forget\` does not reach it.`;
    yield warning(message, 'Delete it once you no longer need it.');
  }
}

export const check: Check = async ({ home, status, query }) => {
  if (!(await status().catch(() => undefined))) return [...keptAside(home)];
  const { storeDamage, isWipeDue } = await query<Findings>('{ storeDamage { kind message } isWipeDue }');
  const verdicts = [...Map.groupBy(storeDamage, ({ kind }) => kind)].map(([kind, [first, ...more]]) =>
    problem(`${first?.message}${more.length > 0 ? ` So are at least ${more.length} more.` : ''}`, FIXES[kind]),
  );
  if (verdicts.length === 0) verdicts.push(ok('Every session and block of the store opens.'));
  if (isWipeDue) {
    const fix =
      "Make sure that the disk has room for a second copy of the store, and run `hookline query 'mutation { finishWipe }'`.";
    verdicts.push(warning('The files may still hold traces of what was forgotten or redacted.', fix));
  }
  return [...verdicts, ...keptAside(home)];
};
