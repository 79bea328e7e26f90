import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../home/home.ts';
import { CLIENT_NAMES, type ClientName } from '../model/client.ts';
import type { HookFile } from '../model/hook-file.ts';
import * as claudeCode from './claude-code/hook-files.ts';
import * as codex from './codex/hook-files.ts';

/** Where a client looks for hooks, and how it runs them. */
interface HookPlaces {
  PROJECT_FOLDER: string;
  SETTINGS_FILES: string[];
  PLUGIN_MANIFEST: string;
  SHELL: string;
  hookVariables(project: string, pluginRoot?: string): Environment;
  installedPlugins?(folder: string): string[] | undefined;
  filesOfManifest?(root: string): string[];
}

export const hookPlaces: Record<ClientName, HookPlaces> = { 'claude-code': claudeCode, codex };

const PLUGIN_HOOKS = 'hooks/hooks.json';

function pluginsIn(client: ClientName, folder: string): string[] {
  const cwd = join(folder, 'plugins');
  if (!existsSync(cwd)) return [];
  const found = (root: string) => [...new Bun.Glob(`${root}/${PLUGIN_HOOKS}`).scanSync({ cwd, absolute: true })];
  return (
    hookPlaces[client].installedPlugins?.(folder) ??
    ['*', 'cache/*/*', 'cache/*/*/*'].flatMap(found).map((path) => join(path, '../..'))
  );
}

function pluginFiles(client: ClientName, pluginRoot: string): HookFile[] {
  const paths = new Set([join(pluginRoot, PLUGIN_HOOKS), ...(hookPlaces[client].filesOfManifest?.(pluginRoot) ?? [])]);
  return [...paths].filter(existsSync).map((path) => ({ client, path, pluginRoot }));
}

const settingsIn = (client: ClientName, folder: string): HookFile[] =>
  hookPlaces[client].SETTINGS_FILES.map((name) => join(folder, name))
    .filter(existsSync)
    .map((path) => ({ client, path }));

/** The files of the user, of the user's plugins and of this project. `folder` is the client's own. */
export function hookFilesOf(client: ClientName, folder: string, project: string): HookFile[] {
  const folders = new Set([folder, join(project, hookPlaces[client].PROJECT_FOLDER)]);
  return [
    ...[...folders].flatMap((each) => settingsIn(client, each)),
    ...pluginsIn(client, folder).flatMap((root) => pluginFiles(client, root)),
  ];
}

/** Tells from its place and name whose settings a file holds. */
export function hookFileAt(path: string, client?: ClientName): HookFile {
  const pluginRoot =
    path.endsWith(`/${PLUGIN_HOOKS}`) || basename(path) === 'plugin.json' ? join(path, '../..') : undefined;
  const owner = (test: (places: HookPlaces) => unknown) => CLIENT_NAMES.find((name) => test(hookPlaces[name]));
  const guessed =
    owner(({ PLUGIN_MANIFEST }) => pluginRoot && existsSync(join(pluginRoot, PLUGIN_MANIFEST))) ??
    owner(({ PROJECT_FOLDER }) => dirname(path).split('/').includes(PROJECT_FOLDER)) ??
    owner(({ SETTINGS_FILES }) => !pluginRoot && SETTINGS_FILES.some((name) => path.endsWith(name)));
  return { client: client ?? guessed ?? (path.endsWith('.toml') ? 'codex' : 'claude-code'), path, pluginRoot };
}

/** For a project, a plugin, or a client's own folder. */
export const hookFilesUnder = (folder: string): HookFile[] =>
  CLIENT_NAMES.flatMap((client) => {
    const { PROJECT_FOLDER, PLUGIN_MANIFEST } = hookPlaces[client];
    const own = basename(folder) === PROJECT_FOLDER ? folder : join(folder, PROJECT_FOLDER);
    const plugin = existsSync(join(folder, PLUGIN_MANIFEST)) ? pluginFiles(client, folder) : [];
    return [...hookFilesOf(client, own, dirname(own)), ...plugin];
  });
