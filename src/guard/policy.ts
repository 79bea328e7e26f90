import type { Config } from '../home/config.ts';
import { type Environment, type Home, userHome } from '../home/home.ts';
import { selfProtection } from './self-protection.ts';

/** All that a decision takes from the settings and from where things lie. */
export function policyOf(home: Home, config: Config, env: Environment) {
  return {
    remoteApprovals: config.guard.remote_approvals,
    holdMs: config.guard.hold_seconds * 1000,
    variables: { HOME: userHome(env), HOOKLINE_HOME: home.root },
    selfProtection: selfProtection(home, config, env),
  };
}
export type Policy = ReturnType<typeof policyOf>;
