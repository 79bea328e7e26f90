import type { ClientName } from '../model/client.ts';
import type { JsonObject } from '../model/json.ts';
import { claudeCodeMcpTools } from './claude-code/mcp-tools.ts';
import { codexMcpTools } from './codex/mcp-tools.ts';
import type { McpToolDialect, RequestOrigin } from './mcp-tool-dialect.ts';

export const mcpToolDialects: Record<ClientName, McpToolDialect> = {
  'claude-code': claudeCodeMcpTools,
  codex: codexMcpTools,
};

/** A bridge may mark its requests in any client's way. */
export const originOfRequest = (meta: JsonObject): RequestOrigin =>
  Object.assign({}, ...Object.values(mcpToolDialects).map(({ originOf }) => originOf(meta)));
