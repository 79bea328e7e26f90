import { join } from 'node:path';
import { type McpDialect, THREADS_KEY_VARIABLE } from '../../model/mcp-dialect.ts';

export const codexMcp: McpDialect = {
  variables: {},
  serversFile: (folder) => join(folder, 'config.toml'),
  serversKey: 'mcp_servers',
  // A server gets only the variables that are named here.
  serverFields: { env_vars: [THREADS_KEY_VARIABLE] },
};
