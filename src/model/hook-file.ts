import type { ClientName } from './client.ts';

/** A file in which a client looks for hooks. */
export interface HookFile {
  client: ClientName;
  path: string;
  /** The plugin that it belongs to. */
  pluginRoot?: string;
}

/** Where a client looks for hooks, and how it runs them. */
export interface HookPlaces {
  projectFolder: string;
  settingsFiles: string[];
  pluginManifest: string;
  shell: string;
  /** The events that it is in a hurry with: a hook's timeout in seconds if its handler names none, and at most. */
  shortTimeouts: Record<string, { byDefault: number; atMost?: number }>;
  hookVariables(project: string, pluginRoot?: string): Record<string, string | undefined>;
  /** Their folders; undefined where the client has kept no list. */
  installedPlugins?(folder: string): string[] | undefined;
  /** The further files that a plugin's manifest names, or the manifest itself where it holds hooks. */
  filesOfManifest?(root: string): string[];
}
