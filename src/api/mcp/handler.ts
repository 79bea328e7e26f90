import { type CallToolResult, createMcpHandler } from '@modelcontextprotocol/server';
import { mcpToolDialects, originOfRequest } from '../../clients/mcp-tool-dialects.ts';
import { CLIENT_NAMES } from '../../model/client.ts';
import type { JsonObject } from '../../model/json.ts';
import { parseObject } from '../../model/parse-object.ts';
import { hasAgentAccess } from '../access/grants.ts';
import { bodyText } from '../body.ts';
import type { Caller } from '../credentials.ts';
import { describeFailure } from '../failure.ts';
import type { Services } from '../services.ts';
import { type ToolEntry, toolNamed, toolsFor } from './catalogue.ts';
import { type Connection, connectionOf, type ToolCall } from './connection.ts';
import type { Input, SharedToolName } from './parameters.ts';
import { failureResult } from './results.ts';
import { createServer, type Tools, unknownTool } from './server.ts';
import { authorize } from './tools/authorize.ts';
import { captureChat, captureHook } from './tools/capture.ts';
import { listChat } from './tools/chat-events.ts';
import { TooManyEvents } from './tools/chat-rate.ts';
import { recordEvent } from './tools/lifecycle.ts';
import { searchThreads } from './tools/thread-search.ts';
import { listThreads, readThread } from './tools/threads.ts';

type Handler<Given = never> = (call: ToolCall, input: Given) => Promise<CallToolResult>;

const SHARED: { [Name in SharedToolName]: Handler<Input<Name>> } = {
  chat_hook_event: captureHook,
  chat_capture: captureChat,
  chat_events_list: listChat,
  threads_list: listThreads,
  threads_read: readThread,
  threads_search: searchThreads,
};
const HANDLERS = new Map<string, Handler>(Object.entries(SHARED));
for (const client of CLIENT_NAMES) {
  HANDLERS.set(mcpToolDialects[client].lifecycle.name, (call, report) => recordEvent(call, client, report));
  HANDLERS.set(mcpToolDialects[client].authorize.name, (call, request) => authorize(call, client, request));
}

async function run(
  { parameters, deniesAs }: ToolEntry,
  handle: Handler,
  call: ToolCall,
  given: unknown,
): Promise<CallToolResult> {
  try {
    const parsed = parameters.safeParse(given);
    if (parsed.success) return await handle(call, parsed.data as never);
    const causes = parsed.error.issues.map(({ path, message }) => [...path, message].join(': '));
    const isDenied = deniesAs && mcpToolDialects[deniesAs].authorize.isCalledByHook;
    return failureResult({ code: 'invalid', message: `${causes.join('; ')}.` }, isDenied ? deniesAs : undefined);
  } catch (error) {
    const { code, message } = describeFailure(call.services.home, error);
    const retry_after_seconds = error instanceof TooManyEvents ? error.retryAfterSeconds : undefined;
    return failureResult({ code, message, retry_after_seconds }, deniesAs);
  }
}

function toolsOf(connection: Connection): Tools {
  const { store, viewer, client } = connection;
  return {
    list: async () => toolsFor(client, await hasAgentAccess(store, viewer.owner)),
    async call({ name, arguments: given = {}, _meta = {} }, signal) {
      const [tool, handle] = [toolNamed(client, name), HANDLERS.get(name)];
      if (!tool || !handle || (tool.needsAgentAccess && !(await hasAgentAccess(store, viewer.owner))))
        throw unknownTool(name);
      return run(tool, handle, { ...connection, origin: originOfRequest(_meta as JsonObject), signal }, given);
    },
  };
}

// The SDK hands `authInfo` to the factory untouched.
const handler = createMcpHandler(({ authInfo }) => createServer(authInfo?.extra?.tools as Tools));

/** `/mcp`. */
export async function serveMcp(services: Services, caller: Caller, request: Request): Promise<Response> {
  const tools = toolsOf(connectionOf(services, caller, request));
  const parsedBody = request.method === 'POST' ? parseObject(await bodyText(request), 'The body') : undefined;
  return handler.fetch(request, { parsedBody, authInfo: { token: '', clientId: '', scopes: [], extra: { tools } } });
}
