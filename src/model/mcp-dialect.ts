import type { JsonObject } from './json.ts';

export const MCP_SERVER_NAME = 'hookline';
/** Begins the name of every item that an MCP tool stores. */
export const MCP_ITEM_PREFIX = 'mcp-';
export const THREADS_KEY_VARIABLE = 'HOOKLINE_THREADS_KEY';

/** How a client runs an MCP server. */
export interface McpDialect {
  /** Where it tells a stdio server the session that started it, and the project. */
  variables: { session?: string; project?: string };
  /** The file that lists the servers for one of its folders, and the key of that list. */
  serversFile(folder: string, env: Record<string, string | undefined>): string;
  serversKey: string;
  /** Added to the command and arguments in a server's entry. */
  serverFields: JsonObject;
}
