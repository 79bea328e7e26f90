export const PROJECT_FOLDER = '.codex';
export const SETTINGS_FILES = ['hooks.json', 'config.toml'];
export const PLUGIN_MANIFEST = '.codex-plugin/plugin.json';

export const SHELL = '/bin/bash';

export const hookVariables = (_project: string, pluginRoot?: string) => ({
  PLUGIN_ROOT: pluginRoot,
  CLAUDE_PLUGIN_ROOT: pluginRoot,
});
