import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { clientFolder, clientFolders } from '../clients/folders.ts';
import { clientSettings } from '../clients/settings.ts';
import { readConfig } from '../home/config.ts';
import { readTextIfPresent, writeAtomically } from '../home/files.ts';
import type { Environment, Home } from '../home/home.ts';
import { CLIENT_NAMES, type ClientName } from '../model/client.ts';
import { findProgram } from './client-program.ts';

/** One folder of one client: a place where hooks can be installed. */
export interface Site {
  client: ClientName;
  folder: string;
  program?: string;
}

export const hooksFileOf = ({ client, folder }: Site): string => join(folder, clientSettings[client].hooksFile);

/** Whether the user seems to have this client. */
export const isInUse = ({ folder, program }: Site): boolean => program !== undefined || existsSync(folder);

const memoryOf = (home: Home) => join(home.runtime, 'sites.json');
const rememberedSites = (home: Home): Site[] => JSON.parse(readTextIfPresent(memoryOf(home)) ?? '[]');

/** Of sites with the same file the first stays, with the first program that any of them names. */
const distinct = (sites: Site[]): Site[] =>
  [...Map.groupBy(sites, hooksFileOf).values()].flatMap((same) =>
    same.slice(0, 1).map((site) => ({ ...site, program: same.find(({ program }) => program)?.program })),
  );

/** So that `uninstall`, `doctor` and the daemon find them under another CLAUDE_CONFIG_DIR, CODEX_HOME or PATH. */
export function rememberSites(home: Home, sites: Site[]): void {
  writeAtomically(memoryOf(home), JSON.stringify(distinct([...sites, ...rememberedSites(home)])));
}

function foldersOf(client: ClientName, home: Home, env: Environment): string[] {
  const own = clientFolder(client, env);
  try {
    return clientFolders(client, readConfig(home), env).filter((folder) => folder === own || existsSync(folder));
  } catch {
    // A fault in config.toml is reported by whatever needs the file, and must not stand in the way of `uninstall`.
    return [own];
  }
}

/** Where the clients look now, the further folders of config.toml, and wherever hooks were installed before. */
export function findSites(home: Home, env: Environment, clients: readonly ClientName[] = CLIENT_NAMES): Site[] {
  return clients.flatMap((client) => {
    const program = findProgram(client, env);
    const current = foldersOf(client, home, env).map((folder) => ({ client, folder, program }));
    return distinct([
      ...current,
      ...rememberedSites(home).filter((site) => site.client === client && existsSync(site.folder)),
    ]);
  });
}
