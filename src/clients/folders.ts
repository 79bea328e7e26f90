import { join, resolve } from 'node:path';
import type { Config } from '../home/config.ts';
import { type Environment, userHome } from '../home/home.ts';
import type { ClientName } from '../model/client.ts';

const LOCATIONS: Record<ClientName, { variable: string; name: string }> = {
  'claude-code': { variable: 'CLAUDE_CONFIG_DIR', name: '.claude' },
  codex: { variable: 'CODEX_HOME', name: '.codex' },
};

/** The folder that the client itself would use in this environment. */
export function clientFolder(client: ClientName, env: Environment): string {
  const { variable, name } = LOCATIONS[client];
  return resolve(env[variable] || join(userHome(env), name));
}

/** That folder, and the further ones in `config.toml`. */
export const clientFolders = (client: ClientName, config: Config, env: Environment): string[] => [
  ...new Set([clientFolder(client, env), ...config.folders[client]]),
];
