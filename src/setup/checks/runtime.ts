import { version } from '../../../package.json';
import { type Check, ok, problem, warning } from '../check.ts';
import { runtimeVersion } from '../runtime.ts';

export const check: Check = ({ home, installations }) => {
  if (installations.every(({ events }) => events.length === 0)) return [];
  const running = runtimeVersion(home);
  if (!running) return [problem(`${home.runtime} is gone, so the hooks do nothing.`, 'Run `hookline install`.')];
  if (running === version) return [ok(`The hooks run Hookline ${running}.`)];
  const isOlder = Bun.semver.order(running, version) < 0;
  const fix = isOlder ? 'Run `hookline install`.' : `Upgrade this command to ${running}.`;
  return [warning(`The hooks run Hookline ${running}, and this is ${version}.`, fix)];
};
