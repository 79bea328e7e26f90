import { join, resolve } from 'node:path';
import { readTextIfPresent } from '../../home/files.ts';
import type { HookPlaces } from '../../model/hook-file.ts';
import { asObject, asText, type JsonObject, objectsIn } from '../../model/json.ts';

const MANIFEST = '.claude-plugin/plugin.json';

/** A file that does not parse names no plugins. Lint reports it as a settings file, if it is one. */
function objectIn(path: string): JsonObject {
  try {
    return asObject(JSON.parse(readTextIfPresent(path) ?? '{}')) ?? {};
  } catch {
    return {};
  }
}

/** The client's other plugin folders are copies of whole marketplaces. */
function installedPlugins(folder: string): string[] | undefined {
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

function filesOfManifest(root: string): string[] {
  const manifest = join(root, MANIFEST);
  const { hooks = [] } = objectIn(manifest);
  return [hooks].flat().map((entry) => (typeof entry === 'string' ? resolve(root, entry) : manifest));
}

export const claudeCodeHookPlaces: HookPlaces = {
  projectFolder: '.claude',
  settingsFiles: ['settings.json', 'settings.local.json'],
  pluginManifest: MANIFEST,
  shell: '/bin/sh',
  shortTimeouts: { SessionEnd: { byDefault: 1.5 } },
  hookVariables: (project, pluginRoot) => ({ CLAUDE_PROJECT_DIR: project, CLAUDE_PLUGIN_ROOT: pluginRoot }),
  installedPlugins,
  filesOfManifest,
};
