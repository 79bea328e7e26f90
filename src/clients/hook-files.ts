import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { CLIENT_NAMES, type ClientName } from '../model/client.ts';
import type { HookFile, HookPlaces } from '../model/hook-file.ts';
import { claudeCodeHookPlaces } from './claude-code/hook-files.ts';
import { codexHookPlaces } from './codex/hook-files.ts';

export const hookPlaces: Record<ClientName, HookPlaces> = {
  'claude-code': claudeCodeHookPlaces,
  codex: codexHookPlaces,
};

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
  hookPlaces[client].settingsFiles
    .map((name) => join(folder, name))
    .filter(existsSync)
    .map((path) => ({ client, path }));

/** The files of the user, of the user's plugins and of this project. `folder` is the client's own. */
export function hookFilesOf(client: ClientName, folder: string, project: string): HookFile[] {
  const folders = new Set([folder, join(project, hookPlaces[client].projectFolder)]);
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
    owner(({ pluginManifest }) => pluginRoot && existsSync(join(pluginRoot, pluginManifest))) ??
    owner(({ projectFolder }) => dirname(path).split('/').includes(projectFolder)) ??
    owner(({ settingsFiles }) => !pluginRoot && settingsFiles.some((name) => path.endsWith(name)));
  return { client: client ?? guessed ?? (path.endsWith('.toml') ? 'codex' : 'claude-code'), path, pluginRoot };
}

/** For a project, a plugin, or a client's own folder. */
export const hookFilesUnder = (folder: string): HookFile[] =>
  CLIENT_NAMES.flatMap((client) => {
    const { projectFolder, pluginManifest } = hookPlaces[client];
    const own = basename(folder) === projectFolder ? folder : join(folder, projectFolder);
    const plugin = existsSync(join(folder, pluginManifest)) ? pluginFiles(client, folder) : [];
    return [...hookFilesOf(client, own, dirname(own)), ...plugin];
  });
