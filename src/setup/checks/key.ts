import { existsSync } from 'node:fs';
import { messageOf } from '../../model/problem.ts';
import { checkedKeyFile } from '../../privacy/queue-keys.ts';
import { type Check, ok, problem } from '../check.ts';

/** A running daemon has its key in memory, so nothing else shows that the file has gone. */
export const check: Check = async ({ home, env, status }) => {
  // The daemon check reports a key that keeps it from starting.
  if (!(await status().catch(() => undefined))) return [];
  if (!existsSync(home.key) && (env.HOOKLINE_KEY || env.HOOKLINE_DATABASE_URL)) return [];
  try {
    checkedKeyFile(home);
    return [ok(`${home.key} opens the store.`)];
  } catch (error) {
    return [problem(messageOf(error), 'Put the right key back. Without it, the daemon cannot start again.')];
  }
};
