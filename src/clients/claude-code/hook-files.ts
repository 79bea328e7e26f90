import { join, resolve } from 'node:path';
import { readTextIfPresent } from '../../home/files.ts';
import { asObject, asText, type JsonObject, objectsIn } from '../../model/json.ts';

export const PROJECT_FOLDER = '.claude';
export const SETTINGS_FILES = ['settings.json', 'settings.local.json'];
export const PLUGIN_MANIFEST = '.claude-plugin/plugin.json';

/** A file that does not parse names no plugins. Lint reports it as a settings file, if it is one. */
function objectIn(path: string): JsonObject {
  try {
    return asObject(JSON.parse(readTextIfPresent(path) ?? '{}')) ?? {};
  } catch {
    return {};
  }
}

/** Undefined where the client has kept no list. Its other plugin folders are copies of whole marketplaces. */
export function installedPlugins(folder: string): string[] | undefined {
  const plugins = asObject(objectIn(join(folder, 'plugins/installed_plugins.json')).plugins);
  const enabled = asObject(objectIn(join(folder, 'settings.json')).enabledPlugins) ?? {};
  return (
    plugins &&
    Object.entries(plugins)
      .filter(([name]) => enabled[name] !== false)
      .flatMap(([, installs]) => objectsIn([installs ?? []].flat()))
      .flatMap(({ installPath }) => asText(installPath) ?? [])
  );
}

/** A manifest names further files, or holds hooks itself. */
export function filesOfManifest(root: string): string[] {
  const manifest = join(root, PLUGIN_MANIFEST);
  const { hooks = [] } = objectIn(manifest);
  return [hooks].flat().map((entry) => (typeof entry === 'string' ? resolve(root, entry) : manifest));
}

export const SHELL = '/bin/sh';

export const hookVariables = (project: string, pluginRoot?: string) => ({
  CLAUDE_PROJECT_DIR: project,
  CLAUDE_PLUGIN_ROOT: pluginRoot,
});
