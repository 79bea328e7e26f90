import { type CallToolResult, createMcpHandler } from '@modelcontextprotocol/server';
import type { z } from 'zod';
import type { JsonObject } from '../../model/json.ts';
import { parseObject } from '../../model/parse-object.ts';
import { hasAgentAccess } from '../access/grants.ts';
import { bodyText } from '../body.ts';
import type { Caller } from '../credentials.ts';
import { describeFailure } from '../failure.ts';
import type { Services } from '../services.ts';
import { type Connection, connectionOf, type ToolCall } from './connection.ts';
import { isOfferedTo, isToolName, needsAgentAccess, toolsFor } from './listing.ts';
import { type Input, parameters, type ToolName } from './parameters.ts';
import { errorResult, failureResult } from './results.ts';
import { createServer, type Tools, unknownTool } from './server.ts';
import { authorize, authorizeCodex } from './tools/authorize.ts';
import { captureChat, captureHook } from './tools/capture.ts';
import { listChat } from './tools/chat-events.ts';
import { TooManyEvents } from './tools/chat-rate.ts';
import { recordClaudeEvent, recordCodexEvent } from './tools/lifecycle.ts';
import { listThreads, readThread, searchThreads } from './tools/threads.ts';

const HANDLERS: { [Name in ToolName]: (call: ToolCall, input: Input<Name>) => Promise<CallToolResult> } = {
  codex_hook_event: recordCodexEvent,
  claude_hook_event: recordClaudeEvent,
  chat_hook_event: captureHook,
  chat_capture: captureChat,
  chat_events_list: listChat,
  tool_authorize: authorize,
  tool_authorize_codex: authorizeCodex,
  threads_list: listThreads,
  threads_read: readThread,
  threads_search: searchThreads,
};

async function run<Name extends ToolName>(name: Name, call: ToolCall, given: unknown): Promise<CallToolResult> {
  const parsed = (parameters[name] as z.ZodType).safeParse(given);
  if (!parsed.success) {
    const causes = parsed.error.issues.map(({ path, message }) => [...path, message].join(': '));
    const error = { code: 'invalid', message: `${causes.join('; ')}.` };
    // No hook can compute this tool's hash, so its caller is a program, which can act on an error.
    return name === 'tool_authorize' ? errorResult(error) : failureResult(name, error);
  }
  try {
    return await HANDLERS[name](call, parsed.data as Input<Name>);
  } catch (error) {
    const { code, message } = describeFailure(call.services.home, error);
    const retry_after_seconds = error instanceof TooManyEvents ? error.retryAfterSeconds : undefined;
    return failureResult(name, { code, message, retry_after_seconds });
  }
}

function toolsOf(connection: Connection): Tools {
  const { store, viewer, client } = connection;
  return {
    list: async () => toolsFor(client, await hasAgentAccess(store, viewer.owner)),
    async call({ name, arguments: given = {}, _meta = {} }, signal) {
      const isAbsent =
        !isOfferedTo(client, name) || (needsAgentAccess(name) && !(await hasAgentAccess(store, viewer.owner)));
      if (isAbsent || !isToolName(name)) throw unknownTool(name);
      return run(name, { ...connection, meta: _meta as JsonObject, signal }, given);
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
