import type { HookPlaces } from '../../model/hook-file.ts';

export const codexHookPlaces: HookPlaces = {
  projectFolder: '.codex',
  settingsFiles: ['hooks.json', 'config.toml'],
  pluginManifest: '.codex-plugin/plugin.json',
  shell: '/bin/bash',
  hookVariables: (_project, pluginRoot) => ({ PLUGIN_ROOT: pluginRoot, CLAUDE_PLUGIN_ROOT: pluginRoot }),
};
