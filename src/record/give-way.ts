import { constants, getPriority, setPriority } from 'node:os';

/** Lets hooks and the user's own programs go before this Worker. Only Linux gives each thread a priority of its own. */
export function giveWay(): void {
  if (process.platform === 'linux') setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
}
