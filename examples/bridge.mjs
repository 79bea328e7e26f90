// Reports one hook event to Hookline over MCP, and prints the guard's answer. docs/bridge.md explains it.
// It reads a payload in Claude Code's form from stdin, and needs Node 20 or later.
import { createHash } from 'node:crypto';
import { json } from 'node:stream/consumers';

const { HOOKLINE_URL = 'http://127.0.0.1:8765', HOOKLINE_TOKEN } = process.env;
const PROTOCOL = '2026-07-28';
const event = await json(process.stdin);

async function callTool(name, args) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': PROTOCOL,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const response = await fetch(new URL('/mcp', HOOKLINE_URL), {
    method: 'POST',
    headers: {
      authorization: `Bearer ${HOOKLINE_TOKEN}`,
      'content-type': 'application/json',
      'mcp-protocol-version': PROTOCOL,
      'mcp-method': 'tools/call',
      'mcp-name': name,
      'x-hookline-project': encodeURIComponent(event.cwd ?? process.cwd()),
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args, _meta } }),
  });
  const reply = await response.json();
  if (!reply.result || reply.result.isError) throw new Error(JSON.stringify(reply));
  return reply.result.content[0].text;
}

const { hook_event_name, session_id, prompt_id: turn_id, tool_name, tool_use_id, agent_id } = event;
const ids = { session_id, turn_id, tool_name, tool_use_id, agent_id };

// A failure to record must not disturb the agent.
await callTool('chat_hook_event', { ...event, ...ids }).catch((error) => console.error(error.message));

if (hook_event_name === 'PreToolUse') {
  const input_sha256 = createHash('sha256').update(JSON.stringify(event.tool_input)).digest('hex');
  const request = { ...ids, event_name: hook_event_name, request_id: tool_use_id, input_sha256 };
  const answer = await callTool('tool_authorize', request).catch(() => {
    const denial = { permissionDecision: 'deny', permissionDecisionReason: 'authorization_unavailable' };
    return JSON.stringify({ hookSpecificOutput: { hookEventName: hook_event_name, ...denial } });
  });
  if (answer !== '{}') console.log(answer);
}
