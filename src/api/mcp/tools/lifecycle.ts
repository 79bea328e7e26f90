import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Payload } from '../../../clients/catalogues.ts';
import type { LifecycleReport } from '../../../clients/mcp-tool-dialect.ts';
import { mcpToolDialects } from '../../../clients/mcp-tool-dialects.ts';
import type { ClientName } from '../../../model/client.ts';
import { newEventId, preciseNow } from '../../../model/hook-event.ts';
import { MCP_ITEM_PREFIX } from '../../../model/mcp-dialect.ts';
import { sessionsById } from '../../../query/sessions.ts';
import { notYourThread } from '../../access/session-claims.ts';
import type { ToolCall } from '../connection.ts';
import { subagentOf } from '../current-thread.ts';
import { destinationOf } from '../destination.ts';
import { hookResult } from '../results.ts';
import { stableName } from '../stable-name.ts';

/** Only these have a name by which a retry can be told from a repeat. */
const ONCE_PER_CALL = new Set<unknown>(['PreToolUse', 'PostToolUse', 'PostToolUseFailure']);

const eventIdOf = (sessionId: string, { hook_event_name, tool_use_id }: Payload, at: number) =>
  tool_use_id && ONCE_PER_CALL.has(hook_event_name)
    ? stableName(sessionId, hook_event_name, tool_use_id)
    : MCP_ITEM_PREFIX + newEventId(at);

async function hasStarted(call: ToolCall, sessionId: string): Promise<boolean> {
  await call.services.intake.settled();
  return (await sessionsById(call, [sessionId]))[0] !== undefined;
}

const ignored = (reason: string) => hookResult({ status: 'ignored', reason });

/** `format` is the client whose tool was called. */
export async function recordEvent(
  call: ToolCall,
  format: ClientName,
  report: LifecycleReport,
): Promise<CallToolResult> {
  const { sessionId, cwd, ignoredIfNew } = report;
  const { intake } = call.services;
  if (mcpToolDialects[format].lifecycle.isExclusive && sessionId !== (call.session ?? sessionId)) throw notYourThread();
  const client = call.client === 'bridge' ? call.client : format;
  const to = await destinationOf(call, sessionId, client, cwd);
  if (report.ignored) return ignored(report.ignored);
  if (to.capture === 'none') return ignored('Its project is excluded.');
  if (ignoredIfNew && to.sid === undefined && !(await hasStarted(call, sessionId))) return ignored(ignoredIfNew);

  const payload = { ...report.payload, agent_id: report.payload.agent_id ?? subagentOf(call, sessionId) };
  const at = preciseNow();
  const event = { id: eventIdOf(sessionId, payload, at), at, client, origin: {}, text: JSON.stringify(payload) };
  const records = intake.normalise(event, payload, false);
  for (const { item } of records) item.meta = to.meta;
  await intake.accept(call.viewer.owner, records);
  return hookResult({ status: 'stored' });
}
