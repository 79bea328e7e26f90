import { version } from '../../../package.json';
import { readDaemonInfo } from '../../home/daemon-info.ts';
import { type Check, warning } from '../check.ts';

/** An older daemon is replaced by the first command that meets it, so only a newer one is left to report. */
export const check: Check = ({ home }) => {
  const running = readDaemonInfo(home)?.version ?? version;
  if (running === version) return [];
  const message = `Two versions are in use: the daemon is ${running}, and this command is ${version}.`;
  return [warning(message, 'Upgrade or remove the older copy of Hookline.')];
};
