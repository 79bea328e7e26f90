import type { ClientName } from '../model/client.ts';
import type { McpDialect } from '../model/mcp-dialect.ts';
import { claudeCodeMcp } from './claude-code/mcp.ts';
import { codexMcp } from './codex/mcp.ts';

export const mcpDialects: Record<ClientName, McpDialect> = { 'claude-code': claudeCodeMcp, codex: codexMcp };
