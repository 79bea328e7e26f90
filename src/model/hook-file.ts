import type { ClientName } from './client.ts';

/** A file in which a client looks for hooks. */
export interface HookFile {
  client: ClientName;
  path: string;
  /** The plugin that it belongs to. */
  pluginRoot?: string;
}
