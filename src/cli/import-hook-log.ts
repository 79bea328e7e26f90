import type { DaemonClient } from './daemon-client.ts';

const IMPORT = 'mutation ($hooks: [LoggedHook!]!) { importHooks(hooks: $hooks) }';
const MAX_LISTED_LINES = 10;

export interface HookLogImport {
  file: string;
  events: number;
  /** Those that had not been imported before. */
  stored: number;
  damagedLines: number;
  /** The first of them. */
  damage: string[];
}

export async function importHookLog(daemon: DaemonClient, file: string): Promise<HookLogImport> {
  const { sortedHookLog } = await import('../record/sorted-hook-log.ts');
  const result: HookLogImport = { file, events: 0, stored: 0, damagedLines: 0, damage: [] };
  const batches = sortedHookLog(file, ({ line, problem }) => {
    if (++result.damagedLines <= MAX_LISTED_LINES) result.damage.push(`${file}, line ${line.number} ${problem}.`);
  });
  for await (const hooks of batches) {
    result.events += hooks.length;
    result.stored += (await daemon.query<{ importHooks: number }>(IMPORT, { hooks })).importHooks;
  }
  await daemon.query('mutation { importHooks(hooks: [], last: true) }');
  return result;
}
