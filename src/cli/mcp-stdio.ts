// The stdio server speaks the client's version of the protocol, and passes each call on to the daemon's /mcp.
import { existsSync } from 'node:fs';
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ListToolsResult,
  PROTOCOL_VERSION_META_KEY,
  ProtocolError,
} from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { toolNamed, toolsFor } from '../api/mcp/catalogue.ts';
import { MCP_HEADERS } from '../api/mcp/headers.ts';
import { failureResult } from '../api/mcp/results.ts';
import { createServer, type Tools, unknownTool } from '../api/mcp/server.ts';
import { mcpDialects } from '../clients/mcp-dialects.ts';
import { daemonAnswers, readDaemonInfo } from '../home/daemon-info.ts';
import { currentHome, type Home } from '../home/home.ts';
import { readStartFailure, reviveDaemon } from '../home/spawn-daemon.ts';
import type { SessionClient } from '../model/client.ts';
import { MAX_BODY_BYTES } from '../model/limits.ts';
import { THREADS_KEY_VARIABLE } from '../model/mcp-dialect.ts';
import { messageOf, Problem } from '../model/problem.ts';
import { clientOf, connect, type DaemonClient } from './daemon-client.ts';

const DAEMON_PROTOCOL = '2026-07-28';
const START_WITHIN_MS = 8000;

interface Options {
  client: SessionClient;
  session?: string;
}
interface Reply<Result> {
  result?: Result;
  error?: { code: number; message: string };
  errors?: { message: string; extensions: { code: Problem['kind'] } }[];
}

/** A client starts this process, not a person. So it starts the daemon as a hook does: with the saved settings, and not after `down`. */
async function reachDaemon(home: Home): Promise<DaemonClient> {
  if (!existsSync(home.savedEnvironment) && !existsSync(home.downMarker)) return connect(home);
  for (const deadline = performance.now() + START_WITHIN_MS; performance.now() < deadline; await Bun.sleep(20)) {
    const info = readDaemonInfo(home);
    if (info && (await daemonAnswers(home, START_WITHIN_MS))) return clientOf(home, info);
    if (existsSync(home.downMarker)) throw new Problem('unavailable', 'Hookline is down. `hookline up` starts it.');
    reviveDaemon(home);
  }
  throw new Problem('unavailable', readStartFailure(home)?.message ?? `The daemon does not answer. See ${home.log}.`);
}

function headersFor({ client, session }: Options): Record<string, string> {
  const { variables } = client === 'bridge' ? { variables: undefined } : mcpDialects[client];
  const told = (name?: string) => name && process.env[name];
  const values = {
    [MCP_HEADERS.client]: client,
    [MCP_HEADERS.session]: session,
    [MCP_HEADERS.launchSession]: told(variables?.session),
    [MCP_HEADERS.project]: told(variables?.project) || process.cwd(),
    [MCP_HEADERS.threadsKey]: told(THREADS_KEY_VARIABLE),
  };
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => (value ? [[name, encodeURIComponent(value)]] : [])),
  );
}

function toolsOfDaemon(home: Home, options: Options): Tools {
  const headers = {
    ...headersFor(options),
    'content-type': 'application/json',
    'mcp-protocol-version': DAEMON_PROTOCOL,
  };
  let daemon: DaemonClient | undefined;

  async function ask<Result>(
    method: string,
    params: { name?: string; _meta?: object },
    signal?: AbortSignal,
  ): Promise<Result> {
    const _meta = { ...params._meta, [PROTOCOL_VERSION_META_KEY]: DAEMON_PROTOCOL, [CLIENT_CAPABILITIES_META_KEY]: {} };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } });
    if (!daemon || readDaemonInfo(home)?.pid !== daemon.info.pid) daemon = await reachDaemon(home);
    const response = await daemon.request('/mcp', {
      method: 'POST',
      headers: { ...headers, 'mcp-method': method, ...(params.name && { 'mcp-name': params.name }) },
      body,
      signal,
    });
    const { result, error, errors: [refusal] = [] } = (await response.json()) as Reply<Result>;
    if (error) throw new ProtocolError(error.code, error.message);
    if (result) return result;
    throw new Problem(refusal?.extensions.code ?? 'unavailable', refusal?.message ?? 'The daemon sent no result.');
  }

  return {
    // Clients ask once, so without the daemon they still get the tools that need no switch.
    list: () =>
      ask<ListToolsResult>('tools/list', {}).then(
        ({ tools }) => tools,
        () => toolsFor(options.client, false),
      ),
    async call(request, signal) {
      const tool = toolNamed(options.client, request.name);
      if (!tool) throw unknownTool(request.name);
      try {
        const { content, structuredContent, isError, _meta } = await ask<CallToolResult>('tools/call', request, signal);
        return { content, structuredContent, isError, _meta };
      } catch (error) {
        if (error instanceof ProtocolError) throw error;
        const code = error instanceof Problem ? error.kind : 'unavailable';
        return failureResult({ code, message: messageOf(error) }, tool.deniesAs);
      }
    },
  };
}

export function serveOverStdio(options: Options): void {
  const tools = toolsOfDaemon(currentHome(), options);
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: 2 * MAX_BODY_BYTES });
  serveStdio(() => createServer(tools), { transport });
}
