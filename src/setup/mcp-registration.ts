// The server is registered as a command, so the settings hold no token, and a threads key comes from the environment.
import { join } from 'node:path';
import { mcpDialects } from '../clients/mcp-dialects.ts';
import type { Environment, Home } from '../home/home.ts';
import { currentRuntime } from '../home/hook-command.ts';
import { asArray, asObject } from '../model/json.ts';
import { MCP_SERVER_NAME } from '../model/mcp-dialect.ts';
import { Problem } from '../model/problem.ts';
import { type FileChange, isChange, planChange } from './file-changes.ts';
import { serverListIn } from './server-lists.ts';
import type { Site } from './sites.ts';

export interface ServerChange extends FileChange {
  site: Site;
}

const LAUNCHER = 'bin/hookline.sh';

function registrationAt(site: Site, home: Home, env: Environment) {
  const { serversFile, serversKey, serverFields } = mcpDialects[site.client];
  const launcher = join(currentRuntime(home), LAUNCHER);
  const path = serversFile(site.folder, env);
  const list = serverListIn(path, serversKey, MCP_SERVER_NAME);
  const entry = { ...serverFields, command: '/bin/sh', args: [launcher, 'mcp', '--client', site.client] };
  return {
    path,
    list,
    entry,
    isOurs: (text: string) => asArray(asObject(list.entryIn(text))?.args).includes(launcher),
  };
}

/** An entry that is there already keeps whatever the user has added to it. */
export function planRegistration(site: Site, home: Home, env: Environment): ServerChange {
  const { path, list, entry, isOurs } = registrationAt(site, home, env);
  function edit(text = '') {
    if (list.entryIn(text) === undefined) return list.add(text, entry);
    if (isOurs(text)) return text;
    throw new Problem('conflict', `another MCP server is named "${MCP_SERVER_NAME}". Rename or remove it`);
  }
  return { site, ...planChange(path, edit) };
}

export function planUnregistration(site: Site, home: Home, env: Environment): ServerChange {
  const { path, list, isOurs } = registrationAt(site, home, env);
  // A broken file with nothing of ours in it is no reason to fail.
  return { site, ...planChange(path, (text) => (text?.includes(LAUNCHER) && isOurs(text) ? list.remove(text) : text)) };
}

export const isRegistered = (site: Site, home: Home, env: Environment): boolean =>
  isChange(planUnregistration(site, home, env));
