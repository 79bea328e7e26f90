import type { ClientName } from '../model/client.ts';
import { asText, type JsonObject } from '../model/json.ts';
import type { McpDialect } from '../model/mcp-dialect.ts';
import { claudeCodeMcp } from './claude-code/mcp.ts';
import { codexMcp } from './codex/mcp.ts';

export const mcpDialects: Record<ClientName, McpDialect> = { 'claude-code': claudeCodeMcp, codex: codexMcp };

/** What a request's `_meta` tells of its thread: Codex names it, and Claude Code names the model's call. */
export const threadHintIn = (meta: JsonObject) => ({
  threadId: asText(meta.threadId),
  callId: asText(meta['claudecode/toolUseId']),
});
