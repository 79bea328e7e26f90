import type { HookPlaces } from '../../model/hook-file.ts';

export const codexHookPlaces: HookPlaces = {
  projectFolder: '.codex',
  settingsFiles: ['hooks.json', 'config.toml'],
  pluginManifest: '.codex-plugin/plugin.json',
  shell: '/bin/bash',
  shortTimeouts: { SessionEnd: { byDefault: 1, atMost: 3 }, Interrupt: { byDefault: 1, atMost: 3 } },
  hookVariables: (_project, pluginRoot) => ({ PLUGIN_ROOT: pluginRoot, CLAUDE_PLUGIN_ROOT: pluginRoot }),
};
