import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { MCP_HEADERS } from '../../src/api/mcp/headers.ts';
import type { Bench } from '../bench.ts';
import { requireCoverage } from '../coverage.ts';
import { check, elapsedMs, timed } from '../measure.ts';
import { report } from '../report.ts';
import type { Sandbox } from '../sandbox.ts';

type Transport = 'http' | 'stdio';
/** A tool's arguments for each round, and what its answer must hold. */
type Calls = Record<string, [args: (round: number) => Record<string, unknown>, expected: RegExp]>;

const TRANSPORTS: Transport[] = ['http', 'stdio'];
const [listedTools, timedTools] = [new Set<string>(), new Set<string>()];
const TEXT = await Bun.file(import.meta.path)
  .text()
  .then((source) => source.slice(0, 2000));

function transportTo(sandbox: Sandbox, transport: Transport, session: string, token: string, key = '') {
  if (transport === 'stdio') {
    const [command = '', ...args] = sandbox.command('mcp', '--client', 'claude-code', '--session', session);
    return new StdioClientTransport({
      command,
      args,
      cwd: sandbox.home,
      env: { ...sandbox.env, HOOKLINE_THREADS_KEY: key },
    });
  }
  const headers = { authorization: `Bearer ${token}`, [MCP_HEADERS.session]: session, [MCP_HEADERS.threadsKey]: key };
  return new StreamableHTTPClientTransport(new URL('/mcp', sandbox.daemon().info.url ?? ''), {
    requestInit: { headers },
  });
}

async function timeCalls(client: Client, transport: Transport, threadId: string, rounds: number, calls: Calls) {
  for (const [name, [args, expected]] of Object.entries(calls)) {
    const { median, p95 } = await timed(rounds, async (round) => {
      const result = await client.callTool({ name, arguments: args(round), _meta: { threadId } });
      check(!result.isError && expected.test(JSON.stringify(result)), name);
    });
    timedTools.add(name);
    report(`${name}, ${transport}`, { 'median ms': median, 'p95 ms': p95 });
  }
  await client.close();
}

const newClient = () =>
  new Client({ name: 'hookline-bench', version: '1' }, { versionNegotiation: { mode: 'legacy' } });

/** What a connection lists depends on its client and on its key. */
async function listTools(sandbox: Sandbox, session: string, key: string): Promise<void> {
  for (const name of ['claude-code', 'codex', 'bridge']) {
    const token = sandbox.hookline('token', 'create', '--client', name).stdout.trim();
    const client = newClient();
    await client.connect(transportTo(sandbox, 'http', session, token, key));
    for (const tool of (await client.listTools()).tools) listedTools.add(tool.name);
    await client.close();
  }
}

async function timeWrites(sandbox: Sandbox, transport: Transport, rounds: number): Promise<void> {
  const session_id = crypto.randomUUID();
  const token = sandbox.hookline('token', 'create', '--client', 'claude-code').stdout.trim();
  const client = newClient();
  const ms = await elapsedMs(async () => {
    await client.connect(transportTo(sandbox, transport, session_id, token));
    await client.listTools();
  });
  report(`connect and list, ${transport}`, { ms });
  const call = () => ({ session_id, turn_id: 't1', tool_name: 'Bash', tool_use_id: crypto.randomUUID() });
  const before = () => ({ ...call(), event_name: 'PreToolUse' });
  const [stored, noDecision] = [/stored/, /"text":"\{\}"/];
  await timeCalls(client, transport, session_id, rounds, {
    codex_hook_event: [before, stored],
    claude_hook_event: [before, stored],
    chat_hook_event: [() => ({ ...call(), hook_event_name: 'PostToolUse', tool_response: TEXT }), stored],
    chat_capture: [(round) => ({ event_id: `e${round}`, role: 'assistant', content: `${round} ${TEXT}` }), stored],
    tool_authorize: [(round) => ({ ...before(), request_id: `r${round}`, input_sha256: 'a'.repeat(64) }), noDecision],
    tool_authorize_codex: [before, noDecision],
  });
}

export default async function run(bench: Bench): Promise<void> {
  // The four runs that write to the Chat stay under its 240 events a minute together.
  const rounds = bench.quick ? 10 : 50;
  await using empty = bench.sandbox();
  empty.hookline('up');
  for (const transport of TRANSPORTS) await timeWrites(empty, transport, rounds);

  await using filled = await bench.filled();
  const { project, typicalSession } = filled.history;
  const daemon = filled.daemon();
  const { grantAccess } = await daemon.query<{ grantAccess: { key: string } }>(
    'mutation ($project: String) { setAgentAccess(enabled: true) grantAccess(project: $project) { key } }',
    { project },
  );
  for (const transport of TRANSPORTS) {
    const client = newClient();
    await client.connect(transportTo(filled, transport, typicalSession, daemon.info.token, grantAccess.key));
    await timeCalls(client, transport, typicalSession, rounds, {
      chat_events_list: [() => ({}), /tool_result/],
      threads_list: [() => ({}), /agent_id/],
      threads_read: [() => ({ agent_id: typicalSession }), /tool_result/],
      threads_search: [() => ({ query: 'return' }), />>>/],
    });
  }
  await listTools(filled, typicalSession, grantAccess.key);
  requireCoverage('tools', listedTools, timedTools);
}
