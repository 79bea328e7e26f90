import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

/** Codex's, Claude Code's older one, and the one that it prefers. */
export const PROTOCOL_VERSIONS = ['2025-06-18', '2025-11-25', '2026-07-28'];
export const TRANSPORTS = ['http', 'stdio'];

export const newToken = async (hookline, client) =>
  (await hookline.graphql('mutation ($client: String!) { createToken(client: $client) { secret } }', { client }))
    .createToken.secret;

export const newGrant = async (hookline, variables, headers) =>
  (
    await hookline.graphql(
      `mutation ($sessionId: String, $project: String, $expiresAt: Time) {
        grantAccess(sessionId: $sessionId, project: $project, expiresAt: $expiresAt) { key grant { id createdAt expiresAt } } }`,
      variables,
      headers,
    )
  ).grantAccess;

export const setAgentAccess = (hookline, enabled, headers) =>
  hookline.graphql(`mutation { setAgentAccess(enabled: ${enabled}) }`, {}, headers);

const present = (values) => Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));

async function transportTo(hookline, { transport, client, session, key, project, token, headers, env }) {
  if (transport === 'stdio') {
    return new StdioClientTransport({
      command: `${hookline.bin}/hookline`,
      args: ['mcp', '--client', client, ...(session ? ['--session', session] : [])],
      env: present({ ...hookline.env, HOOKLINE_THREADS_KEY: key, ...env }),
      cwd: project ?? hookline.project,
    });
  }
  return new StreamableHTTPClientTransport(new URL('/mcp', hookline.info().url), {
    requestInit: {
      headers: present({
        authorization: `Bearer ${token ?? (await newToken(hookline, client))}`,
        'x-hookline-session': session,
        'x-hookline-threads-key': key,
        'x-hookline-project': project,
        ...headers,
      }),
    },
  });
}

/** The official client. Over HTTP it has a new token of its kind, unless it is given one. */
export async function connectMcp(
  hookline,
  { transport = 'http', version = '2026-07-28', client = 'bridge', ...options } = {},
) {
  const era =
    version < '2026'
      ? { supportedProtocolVersions: [version], versionNegotiation: { mode: 'legacy' } }
      : { versionNegotiation: { mode: { pin: version } } };
  const sdk = new Client({ name: 'hookline-tests', version: '1' }, era);
  await sdk.connect(await transportTo(hookline, { transport, client, ...options }));
  hookline.defer(() => sdk.close());

  const send = (name, args = {}, _meta = undefined, how = undefined) =>
    sdk.callTool({ name, arguments: args, ...(_meta && { _meta }) }, how);
  return {
    sdk,
    /** The whole result. */
    send,
    /** The JSON in the result's text. Throws when the tool refuses. */
    async call(...request) {
      const { content, isError } = await send(...request);
      if (isError) throw new Error(content[0].text);
      return JSON.parse(content[0].text);
    },
    toolNames: async () => (await sdk.listTools()).tools.map(({ name }) => name),
    [Symbol.asyncDispose]: () => sdk.close(),
  };
}
