import {
  type CallToolRequestParams,
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool,
} from '@modelcontextprotocol/server';
import { version } from '../../../package.json';

/** What stands behind a connection: the daemon's tools, or for a stdio server the way to them. */
export interface Tools {
  list(): Promise<Tool[]>;
  call(request: CallToolRequestParams, signal: AbortSignal): Promise<CallToolResult>;
}

export const unknownTool = (name: string): ProtocolError =>
  new ProtocolError(ProtocolErrorCode.InvalidParams, `This connection has no tool named ${name.slice(0, 64)}.`);

/** HTTP makes one for every request, so this is the SDK's bare server: its other one prepares every tool each time. */
export function createServer(tools: Tools): Server {
  const server = new Server({ name: 'hookline', version }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', async () => ({ tools: await tools.list() }));
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => tools.call(params, mcpReq.signal));
  return server;
}
