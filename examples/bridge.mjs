// Reports one hook event to Hookline over MCP, and prints the guard's answer. docs/bridge.md explains it.
// It reads a payload in Claude Code's form from stdin, and needs Node 26 or later.
import { createHash } from 'node:crypto';
import http from 'node:http';
import https from 'node:https';
import { json } from 'node:stream/consumers';

const { HOOKLINE_URL = 'http://127.0.0.1:8765', HOOKLINE_TOKEN } = process.env;
const PROTOCOL = '2026-07-28';
const RECORD_WITHIN_MS = 10_000;
const event = await json(process.stdin);

// Not fetch, which gives up after five minutes: a pause or an approval can hold the answer for an hour.
const post = (url, body, options) =>
  new Promise((resolve, reject) => {
    (url.protocol === 'https:' ? https : http)
      .request(url, { method: 'POST', ...options }, resolve)
      .on('error', reject)
      .end(body);
  });

async function callTool(name, args, signal) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': PROTOCOL,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const headers = {
    authorization: `Bearer ${HOOKLINE_TOKEN}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    'mcp-protocol-version': PROTOCOL,
    'mcp-method': 'tools/call',
    'mcp-name': name,
    'x-hookline-project': encodeURIComponent(event.cwd ?? process.cwd()),
  };
  const body = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name, arguments: args, _meta },
  });
  const reply = await json(await post(new URL('/mcp', HOOKLINE_URL), body, { headers, signal }));
  if (!reply.result || reply.result.isError) throw new Error(JSON.stringify(reply));
  return reply.result.content[0].text;
}

const { hook_event_name, session_id, prompt_id: turn_id, tool_name, tool_use_id, agent_id } = event;
const ids = { session_id, turn_id, tool_name, tool_use_id, agent_id };

// A failure to record must not disturb the agent.
await callTool('chat_hook_event', { ...event, ...ids }, AbortSignal.timeout(RECORD_WITHIN_MS)).catch((error) =>
  console.error(error.message),
);

if (hook_event_name === 'PreToolUse') {
  const input_sha256 = createHash('sha256')
    .update(JSON.stringify(event.tool_input ?? {}))
    .digest('hex');
  const request = { ...ids, event_name: hook_event_name, request_id: tool_use_id, input_sha256 };
  const answer = await callTool('tool_authorize', request).catch(() => {
    const denial = { permissionDecision: 'deny', permissionDecisionReason: 'authorization_unavailable' };
    return JSON.stringify({ hookSpecificOutput: { hookEventName: hook_event_name, ...denial } });
  });
  if (answer !== '{}') console.log(answer);
}
