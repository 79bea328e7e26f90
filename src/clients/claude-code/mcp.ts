import { join } from 'node:path';
import { userHome } from '../../home/home.ts';
import type { McpDialect } from '../../model/mcp-dialect.ts';
import { clientFolder } from '../folders.ts';

export const claudeCodeMcp: McpDialect = {
  variables: { session: 'CLAUDE_CODE_SESSION_ID', project: 'CLAUDE_PROJECT_DIR' },
  serversFile(folder, env) {
    // It lies beside the usual folder, and inside one that CLAUDE_CONFIG_DIR names.
    const isNamed = env.CLAUDE_CONFIG_DIR && clientFolder('claude-code', env) === folder;
    const isUsual = folder === clientFolder('claude-code', { HOME: env.HOME });
    return join(isUsual && !isNamed ? userHome(env) : folder, '.claude.json');
  },
  serversKey: 'mcpServers',
  // A server inherits the client's whole environment, and with it the key.
  serverFields: { type: 'stdio' },
};
